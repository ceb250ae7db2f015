<?xml version="1.0" encoding="UTF-8"?>
<!--
  What the console may do over JMX. An MBean that is not named here is neither listed nor read, and
  no attribute can be written. Jolokia uses one matching pattern only, so patterns must not overlap.
  Operations are spelled as Hawtio sends them; "dumpRoutesAsXml()" keeps out the overloads that
  resolve placeholders. Read-only users get those that start with dump, browse, is or list.
-->
<restrict>
  <commands>
    <command>list</command>
    <command>search</command>
    <command>version</command>
  </commands>

  <allow>
    <mbean>
      <name>org.apache.camel:type=context,*</name>
      <attribute mode="read">*</attribute>
      <operation>dumpRoutesAsXml()</operation>
      <operation>dumpRoutesStatsAsXml</operation>
    </mbean>
    <mbean>
      <name>org.apache.camel:type=routes,*</name>
      <attribute mode="read">*</attribute>
      <operation>start()</operation>
      <operation>stop()</operation>
      <operation>dumpRouteStatsAsXml</operation>
      <operation>isUpdateRouteEnabled()</operation>
    </mbean>
    <mbean>
      <name>org.apache.camel:type=processors,*</name>
      <attribute mode="read">*</attribute>
    </mbean>
    <mbean>
      <name>org.apache.camel:type=consumers,*</name>
      <attribute mode="read">*</attribute>
    </mbean>
    <mbean>
      <name>org.apache.camel:type=threadpools,*</name>
      <attribute mode="read">*</attribute>
    </mbean>
    <mbean>
      <name>org.apache.camel:type=services,name=DefaultInflightRepository,*</name>
      <attribute mode="read">*</attribute>
      <operation>browse()</operation>
    </mbean>
    <mbean>
      <name>org.apache.camel:type=services,name=DefaultAsyncProcessorAwaitManager,*</name>
      <attribute mode="read">*</attribute>
      <operation>browse()</operation>
    </mbean>

    <mbean>
      <name>java.lang:type=Threading</name>
      <attribute mode="read">*</attribute>
      <operation>dumpAllThreads(boolean,boolean)</operation>
      <operation>dumpAllThreads(boolean, boolean)</operation>
    </mbean>
    <mbean>
      <name>java.lang:type=Runtime</name>
      <attribute mode="read">*</attribute>
    </mbean>
    <mbean>
      <name>java.lang:type=OperatingSystem</name>
      <attribute mode="read">*</attribute>
    </mbean>
    <mbean>
      <name>java.lang:type=ClassLoading</name>
      <attribute mode="read">*</attribute>
    </mbean>
    <mbean>
      <name>java.lang:type=Memory</name>
      <attribute mode="read">*</attribute>
    </mbean>
    <mbean>
      <name>java.lang:type=MemoryPool,*</name>
      <attribute mode="read">*</attribute>
    </mbean>
    <mbean>
      <name>java.lang:type=GarbageCollector,*</name>
      <attribute mode="read">*</attribute>
    </mbean>

    <!-- The pool's counters, and not its PoolConfig. -->
    <mbean>
      <name>com.zaxxer.hikari:type=Pool (*)</name>
      <attribute mode="read">*</attribute>
    </mbean>
  </allow>
</restrict>
