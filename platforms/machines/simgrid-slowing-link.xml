<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- Two racks of 8, joined by a link that drops from 6.4 GB/s to 0.4 GB/s after 1 ms -->
<platform version="4.1">
  <config>
    <prop id="network/model" value="CM02"/>
    <prop id="network/crosstraffic" value="0"/>
    <prop id="network/TCP-gamma" value="0"/>
  </config>
  <zone id="room" routing="Full">
    <cluster id="left" prefix="n" radical="0-7" suffix="" speed="1Gf" bw="800MBps" lat="5us" router_id="L"/>
    <cluster id="right" prefix="n" radical="8-15" suffix="" speed="1Gf" bw="800MBps" lat="5us" router_id="R"/>
    <link id="between" bandwidth="6.4GBps" latency="0s" sharing_policy="SPLITDUPLEX"
          bandwidth_file="profiles/slowing.txt"/>
    <zoneRoute src="left" dst="right" gw_src="L" gw_dst="R"><link_ctn id="between" direction="UP"/></zoneRoute>
  </zone>
</platform>
