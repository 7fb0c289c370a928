<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- A 4x4 torus in SimGrid's own XML -->
<platform version="4.1">
  <config>
    <prop id="network/model" value="CM02"/>
    <prop id="network/crosstraffic" value="0"/>
    <prop id="network/TCP-gamma" value="0"/>
  </config>
  <zone id="machine" routing="Full">
    <cluster id="torus" prefix="n" radical="0-15" suffix="" speed="1Gf" bw="800MBps" lat="10us"
             topology="TORUS" topo_parameters="4,4"/>
  </zone>
</platform>
