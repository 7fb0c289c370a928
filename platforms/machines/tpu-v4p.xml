<!-- Google's TPU v4p: accelerators on a 3D torus, with words of 2 bytes -->
<machine version="1" topology="torus3d" ports="all" word_bytes="2" t_s="0" t_h="1us" t_w="45GB/s"
         t_flop="275Tflop/s" memory_t_w="1.2TB/s">
  <!-- Peak figures from the chapters on TPUs and on sharding of "How to Scale Your Model", jax-ml/scaling-book on
       GitHub. t_w is a link's rate one way, half of what it calls bidirectional. It gives no start-up time.
       Only whole cubes of 4x4x4 wrap round, so give any other slice the topology mesh3d. -->
  <collectives>
    <allgather method="all-axes"/> <reduce_scatter method="all-axes"/> <allreduce method="all-axes"/>
  </collectives>
</machine>
