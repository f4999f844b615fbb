<#-- The template of THIRD-PARTY.md. Where there is a choice of licences, we elect the first of these that is offered. -->
<#assign known = [
  ["Apache-2.0", "(?i).*apache.*|AS?L 2.0"], ["MIT-0", "MIT-0"], ["MIT", "(?i).*\\bMIT\\b.*"],
  ["BSD-2-Clause", "(?i).*(BSD.2.Clause|2.Clause.BSD).*"], ["BSD-3-Clause", "(?i).*(BSD.3.Clause|EDL|Eclipse Distribution).*"],
  ["CC0-1.0", "(?i).*CC0.*"], ["Public domain", "Public Domain"], ["EPL-2.0", "(?i).*(EPL|Eclipse Public).*2\\.0.*"], ["MPL-2.0", "(?i).*MPL.2.*"],
  ["LGPL-2.1", "(?i).*(LGPL|Lesser).*"], ["GPL-2.0 with the Classpath exception", "(?i)GPL2 w/ CPE|GPL-2.0-with-classpath-exception"], ["GPL-2.0", "(?i)GPL v2"]]>
<#function offered names>
  <#list names as name>
    <#if known?filter(each -> name?matches(each[1]))?size == 0><#stop "Add the licence '" + name + "' to third-party.ftl"></#if>
  </#list>
  <#return known?filter(each -> names?filter(name -> name?matches(each[1]))?size != 0)?map(each -> each[0])>
</#function>
# Third-party licences

The libraries that the published modules depend on, optional ones included. None is bundled in the project's jars.
`scripts/licenses` writes this page.

| Library | Version | Licence that we elect | Also offered |
|---|---|---|---|
<#list dependencyMap as entry>
<#assign library = entry.getKey() licences = offered(entry.getValue())>
| `${library.groupId}:${library.artifactId}` | ${library.version} | ${licences[0]} | ${licences[1..]?join(", ")} |
</#list>
