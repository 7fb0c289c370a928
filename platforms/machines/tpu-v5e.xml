<!-- A pod of Google's TPU v5e: 16x16 accelerators on a torus, with words of 2 bytes -->
<machine version="1" topology="torus2d" shape="16x16" ports="all" word_bytes="2" t_s="0" t_h="1us" t_w="45GB/s"
         t_flop="197Tflop/s" memory_t_w="810GB/s">
  <!-- Peak figures from the chapters on TPUs and on sharding of "How to Scale Your Model", jax-ml/scaling-book on
       GitHub. t_w is a link's rate one way, half of what it calls bidirectional. It gives no start-up time.
       Only an axis of 16 wraps round, so give a smaller slice the topology mesh2d. -->
  <collectives>
    <allgather method="all-axes"/> <reduce_scatter method="all-axes"/> <allreduce method="all-axes"/>
  </collectives>
</machine>
