<!-- A 16x16x16 mesh at the default costs -->
<machine version="1" topology="mesh3d" shape="16x16x16" t_s="10us" t_w="10ns" t_flop="1ns"/>
