<!-- ARCHER2: nodes of 128 cores on Slingshot, with measured message times -->
<machine version="1" topology="switch" ranks_per_node="128" t_flop="36Gflop/s" link_t_w="25GB/s" o="0.3us"
         eager_bytes="8KiB" ports="all">
  <!-- The nodes are as in the ARCHER2 user guide, "ARCHER2 hardware". t_flop is a core's peak: 16 flops a cycle at
       2.25 GHz. One switch stands for the dragonfly, and one link for a node's two cards of 100 Gbit/s.
       The rest is what meshmul calibrate makes, for Cray MPICH, of IMB 2019's PingPong between two nodes and within one, and of its
       Sendrecv on one full node, from hpc-uk/archer-benchmarks on GitHub. That has no streams, so o is half of the
       smallest message within a node, and there is no g. -->
  <collectives>
    <broadcast method="tree"/>
    <allgather method="doubling" max_total_bytes="524287"/>
    <allgather method="ring"/>
    <alltoall method="flat" max_bytes="32KiB" max_ranks="64"/>
    <alltoall method="bruck" max_bytes="512"/>
    <alltoall method="pairwise"/>
    <reduce method="tree" max_bytes="2KiB"/>
    <reduce method="rabenseifner"/>
    <reduce_scatter method="halving" max_total_bytes="524287"/>
    <reduce_scatter method="ring"/>
    <allreduce method="node-flat" max_bytes="256"/>
    <allreduce method="node-first" max_bytes="256KiB"/>
    <allreduce method="rabenseifner"/>
  </collectives>
  <messages>
    <row bytes="0" time="2.68us"/> <row bytes="1" time="2.70us"/> <row bytes="2" time="2.65us"/>
    <row bytes="4" time="2.60us"/> <row bytes="8" time="2.61us"/> <row bytes="16" time="2.62us"/>
    <row bytes="32" time="2.63us"/> <row bytes="64" time="2.83us"/> <row bytes="128" time="2.71us"/>
    <row bytes="256" time="3.39us"/> <row bytes="512" time="3.44us"/> <row bytes="1024" time="3.95us"/>
    <row bytes="2048" time="4.19us"/> <row bytes="4096" time="5.03us"/> <row bytes="8192" time="5.91us"/>
    <row bytes="16384" time="8.16us"/> <row bytes="32768" time="10.21us"/> <row bytes="65536" time="13.65us"/>
    <row bytes="131072" time="20.44us"/> <row bytes="262144" time="34.51us"/> <row bytes="524288" time="68.68us"/>
    <row bytes="1048576" time="106.14us"/> <row bytes="2097152" time="191.42us"/> <row bytes="4194304" time="368.07us"/>
  </messages>
  <node_messages>
    <row bytes="0" time="0.60us"/> <row bytes="1" time="0.74us"/> <row bytes="2" time="0.73us"/>
    <row bytes="4" time="0.77us"/> <row bytes="8" time="0.77us"/> <row bytes="16" time="0.77us"/>
    <row bytes="32" time="0.77us"/> <row bytes="64" time="0.76us"/> <row bytes="128" time="0.77us"/>
    <row bytes="256" time="0.67us"/> <row bytes="512" time="0.73us"/> <row bytes="1024" time="0.85us"/>
    <row bytes="2048" time="0.95us"/> <row bytes="4096" time="1.49us"/> <row bytes="8192" time="1.26us"/>
    <row bytes="16384" time="1.65us"/> <row bytes="32768" time="2.12us"/> <row bytes="65536" time="2.68us"/>
    <row bytes="131072" time="4.07us"/> <row bytes="262144" time="7.53us"/> <row bytes="524288" time="18.80us"/>
    <row bytes="1048576" time="39.34us"/> <row bytes="2097152" time="75.58us"/> <row bytes="4194304" time="151.82us"/>
  </node_messages>
  <loaded_node ranks="128">
    <row bytes="0" time="1.00us"/> <row bytes="1" time="1.20us"/> <row bytes="2" time="1.30us"/>
    <row bytes="4" time="1.61us"/> <row bytes="8" time="1.73us"/> <row bytes="16" time="1.79us"/>
    <row bytes="32" time="1.77us"/> <row bytes="64" time="1.51us"/> <row bytes="128" time="1.82us"/>
    <row bytes="256" time="1.67us"/> <row bytes="512" time="1.84us"/> <row bytes="1024" time="2.20us"/>
    <row bytes="2048" time="4.59us"/> <row bytes="4096" time="11.36us"/> <row bytes="8192" time="4.66us"/>
    <row bytes="16384" time="8.04us"/> <row bytes="32768" time="8.20us"/> <row bytes="65536" time="9.41us"/>
    <row bytes="131072" time="12.58us"/> <row bytes="262144" time="24.25us"/> <row bytes="524288" time="76.59us"/>
    <row bytes="1048576" time="171.29us"/> <row bytes="2097152" time="439.85us"/> <row bytes="4194304" time="6038.74us"/>
  </loaded_node>
</machine>
