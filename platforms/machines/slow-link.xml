<!-- A 2D torus whose cable between nodes 0 and 1 has a quarter of the bandwidth -->
<machine version="1" topology="torus2d" t_s="10us" t_w="10ns" t_flop="1ns">
  <link from="0" to="1" t_w="40ns"/>
</machine>
