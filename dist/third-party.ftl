Third-party notices
===================

lib/invoice-aggregator.jar contains the libraries below, each under its own licence. The licence
and notice files that a library ships are in licenses/, under its name.

Hawtio console (io.hawt:hawtio-war)
  Apache License 2.0; https://hawt.io
  The notices of its scripts are in the jar, as hawtio/web/static/js/*.LICENSE.txt.
<#list dependencyMap as dependency>
<#assign library = dependency.getKey()/>

${library.name!library.artifactId} (${library.groupId}:${library.artifactId}:${library.version})
  ${dependency.getValue()?join(", ")}<#if library.url??>; ${library.url}</#if>
</#list>
