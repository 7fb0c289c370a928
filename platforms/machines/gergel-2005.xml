<!-- V. P. Gergel's cluster in Nizhny Novgorod, with costs fitted to his model's table -->
<machine version="1" topology="full" t_s="130us" t_w="0.1509us" t_flop="6.4426ns"/>
