<?xml version="1.0"?>
<!DOCTYPE import-control PUBLIC "-//Checkstyle//DTD ImportControl Configuration 1.4//EN" "https://checkstyle.org/dtds/import_control_1_4.dtd">
<!-- Imports go one way: cli, server, catalog, then bridge, or parity or query and rows, then formats, storage. Only formats imports Delta Kernel. -->
<import-control pkg="dev.firth" strategyOnMismatch="allowed">
  <disallow pkg="dev.firth"/>
  <disallow pkg="io.delta"/>
  <disallow pkg="org.apache.spark"/>
  <subpackage name="storage">
    <allow pkg="dev.firth.storage"/>
  </subpackage>
  <subpackage name="formats">
    <allow pkg="dev\.firth\.(storage|formats)" regex="true"/>
    <allow pkg="io.delta.kernel"/>
    <subpackage name="tree">
      <disallow pkg="dev\.firth\.formats\.(delta|iceberg)" regex="true"/>
      <disallow pkg="io.delta.kernel"/>
    </subpackage>
  </subpackage>
  <subpackage name="bridge">
    <allow pkg="dev\.firth\.(storage|formats|bridge)" regex="true"/>
  </subpackage>
  <subpackage name="overlay">
    <allow pkg="dev\.firth\.(storage|formats|overlay)" regex="true"/>
  </subpackage>
  <subpackage name="rows">
    <allow pkg="dev\.firth\.(storage|formats|rows)" regex="true"/>
  </subpackage>
  <subpackage name="parity">
    <allow pkg="dev\.firth\.(storage|formats|rows|parity)" regex="true"/>
  </subpackage>
  <subpackage name="copy">
    <allow pkg="dev\.firth\.(storage|formats|rows|parity|copy)" regex="true"/>
  </subpackage>
  <subpackage name="query">
    <allow pkg="dev\.firth\.(storage|formats|overlay|rows|query)" regex="true"/>
  </subpackage>
  <subpackage name="links">
    <allow pkg="dev\.firth\.(storage|formats|links)" regex="true"/>
  </subpackage>
  <subpackage name="catalog">
    <allow pkg="dev\.firth\.(storage|formats|overlay|bridge|rows|parity|copy|query|links|catalog)" regex="true"/>
  </subpackage>
  <subpackage name="server">
    <!-- A route reaches the store only through calls that check grants. -->
    <disallow class="dev\.firth\.catalog\.store\.(?!Store$).*" regex="true"/>
    <allow pkg="dev\.firth\.(storage|formats|overlay|query|links|catalog|server)" regex="true"/>
  </subpackage>
  <subpackage name="api">
    <allow pkg="dev\.firth\.(storage|formats|bridge|rows|parity|copy|api)" regex="true"/>
  </subpackage>
  <subpackage name="cli">
    <allow pkg="dev\.firth\.(storage|formats|overlay|bridge|rows|parity|copy|query|links|catalog|server|cli)" regex="true"/>
  </subpackage>
  <!-- It runs in Spark's class loader, which has no other class of Firth. -->
  <subpackage name="spark">
    <allow class="dev.firth.rows.cluster.Transport"/>
    <allow pkg="org.apache.spark"/>
  </subpackage>
  <!-- The test kit judges the product, so it shares no code with it. -->
  <subpackage name="testkit">
    <allow pkg="dev.firth.testkit"/>
    <allow pkg="io.delta.kernel"/>
  </subpackage>
  <subpackage name="bench">
    <allow pkg="dev\.firth\.(storage|formats|testkit|bench)" regex="true"/>
    <allow pkg="io.delta.kernel"/>
  </subpackage>
</import-control>
