<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- 16 hosts on a switch, with SimGrid's model of TCP for the network simgrid -->
<platform version="4.1">
  <config>
    <prop id="network/model" value="LV08"/>
  </config>
  <cluster id="rack" prefix="n" radical="0-15" suffix="" speed="1Gf" bw="800MBps" lat="5us"/>
</platform>
