Third-party software in Sluice
==============================

The folder lib holds the libraries below, each under its own licence. Their copyright notices, and those of the code
that they include, are in META-INF inside each jar or at the library's address.

The files libduckdb_java.so_* belong to the DuckDB JDBC driver. picocli's jar is changed: its classes have been given
stack maps. All others are as their makers published them.
<#list dependencyMap as entry>
<#assign library = entry.getKey()>

${library.groupId}:${library.artifactId} ${library.version}
<#if library.url??>
    ${library.url}
</#if>
<#list library.licenses as licence>
    ${licence.name!"Licence"}<#if licence.url??>: ${licence.url}</#if>
</#list>
</#list>
