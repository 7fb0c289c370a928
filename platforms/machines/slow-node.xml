<!-- A 2D torus whose node 5 computes at half speed -->
<machine version="1" topology="torus2d" t_s="10us" t_w="10ns" t_flop="1ns">
  <node id="5" t_flop="2ns"/>
</machine>
