<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- A 2x2x4 mesh in SimGrid's own XML, which has no mesh, so each cable is listed -->
<platform version="4.1">
  <config>
    <prop id="network/model" value="CM02"/>
    <prop id="network/crosstraffic" value="0"/>
    <prop id="network/TCP-gamma" value="0"/>
  </config>
  <zone id="mesh" routing="Floyd">
    <host id="n0" speed="1Gf"/><host id="n1" speed="1Gf"/><host id="n2" speed="1Gf"/><host id="n3" speed="1Gf"/>
    <host id="n4" speed="1Gf"/><host id="n5" speed="1Gf"/><host id="n6" speed="1Gf"/><host id="n7" speed="1Gf"/>
    <host id="n8" speed="1Gf"/><host id="n9" speed="1Gf"/><host id="n10" speed="1Gf"/><host id="n11" speed="1Gf"/>
    <host id="n12" speed="1Gf"/><host id="n13" speed="1Gf"/><host id="n14" speed="1Gf"/><host id="n15" speed="1Gf"/>
    <link id="0-1" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="1-2" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="2-3" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="4-5" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="5-6" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="6-7" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="8-9" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="9-10" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="10-11" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="12-13" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="13-14" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="14-15" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="0-4" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="1-5" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="2-6" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="3-7" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="8-12" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="9-13" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="10-14" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="11-15" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="0-8" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="1-9" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="2-10" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="3-11" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="4-12" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="5-13" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="6-14" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <link id="7-15" bandwidth="800MBps" latency="10us" sharing_policy="SPLITDUPLEX"/>
    <route src="n0" dst="n1"><link_ctn id="0-1" direction="UP"/></route>
    <route src="n1" dst="n2"><link_ctn id="1-2" direction="UP"/></route>
    <route src="n2" dst="n3"><link_ctn id="2-3" direction="UP"/></route>
    <route src="n4" dst="n5"><link_ctn id="4-5" direction="UP"/></route>
    <route src="n5" dst="n6"><link_ctn id="5-6" direction="UP"/></route>
    <route src="n6" dst="n7"><link_ctn id="6-7" direction="UP"/></route>
    <route src="n8" dst="n9"><link_ctn id="8-9" direction="UP"/></route>
    <route src="n9" dst="n10"><link_ctn id="9-10" direction="UP"/></route>
    <route src="n10" dst="n11"><link_ctn id="10-11" direction="UP"/></route>
    <route src="n12" dst="n13"><link_ctn id="12-13" direction="UP"/></route>
    <route src="n13" dst="n14"><link_ctn id="13-14" direction="UP"/></route>
    <route src="n14" dst="n15"><link_ctn id="14-15" direction="UP"/></route>
    <route src="n0" dst="n4"><link_ctn id="0-4" direction="UP"/></route>
    <route src="n1" dst="n5"><link_ctn id="1-5" direction="UP"/></route>
    <route src="n2" dst="n6"><link_ctn id="2-6" direction="UP"/></route>
    <route src="n3" dst="n7"><link_ctn id="3-7" direction="UP"/></route>
    <route src="n8" dst="n12"><link_ctn id="8-12" direction="UP"/></route>
    <route src="n9" dst="n13"><link_ctn id="9-13" direction="UP"/></route>
    <route src="n10" dst="n14"><link_ctn id="10-14" direction="UP"/></route>
    <route src="n11" dst="n15"><link_ctn id="11-15" direction="UP"/></route>
    <route src="n0" dst="n8"><link_ctn id="0-8" direction="UP"/></route>
    <route src="n1" dst="n9"><link_ctn id="1-9" direction="UP"/></route>
    <route src="n2" dst="n10"><link_ctn id="2-10" direction="UP"/></route>
    <route src="n3" dst="n11"><link_ctn id="3-11" direction="UP"/></route>
    <route src="n4" dst="n12"><link_ctn id="4-12" direction="UP"/></route>
    <route src="n5" dst="n13"><link_ctn id="5-13" direction="UP"/></route>
    <route src="n6" dst="n14"><link_ctn id="6-14" direction="UP"/></route>
    <route src="n7" dst="n15"><link_ctn id="7-15" direction="UP"/></route>
  </zone>
</platform>
