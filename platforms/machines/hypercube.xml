<!-- A hypercube that grows with p, at the default costs -->
<machine version="1" topology="hypercube" t_s="10us" t_w="10ns" t_flop="1ns"/>
