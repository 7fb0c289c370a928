<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- That torus with a link from n1 to n0 that drops to a twentieth of its bandwidth after 0.5 ms -->
<platform version="4.1">
  <config>
    <prop id="network/model" value="CM02"/>
    <prop id="network/crosstraffic" value="0"/>
    <prop id="network/TCP-gamma" value="0"/>
  </config>
  <zone id="machine" routing="Full">
    <cluster id="torus" prefix="n" radical="0-15" suffix="" speed="1Gf" bw="800MBps" lat="10us"
             topology="TORUS" topo_parameters="4,4"/>
    <trace id="slowing" periodicity="0">
      0.0005 40e6
    </trace>
    <trace_connect kind="BANDWIDTH" trace="slowing" element="torus_link_from_0_to_1_DOWN"/>
  </zone>
</platform>
