The libraries that Icewake bundles, with the licences that their makers declare.

Each is a jar in lib/. From flink-shaded-zookeeper-3, iceberg-aws-bundle and sqlite-jdbc, unused files
were removed. The others are as their makers published them. The jars in flink/ and flink-1.20/ hold
copies of some. licenses/NAME-VERSION/ has the licence and notice files that a jar carries, which also
cover the libraries inside it. This list gives no licence for Icewake itself.
<#list dependencyMap as entry>
<#assign library = entry.getKey()/>

${library.groupId}:${library.artifactId}:${library.version}
<#if library.url??>
  Home:    ${library.url}
</#if>
<#list library.licenses as license>
  Licence: ${license.name!}<#if license.url??> <${license.url}></#if>
</#list>
<#if library.artifactId == "minlog">
  Notice:  Copyright (c) 2008, Nathan Sweet, on the terms in the folder of reflectasm
</#if>
</#list>
