<?xml version="1.0" encoding="UTF-8"?>
<!-- Makes {"reference": ..., "vendor": {"code": ...}, "lines": [{"document": ..., "gross": 1.50, ...}]} -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template match="/map">
    <map>
      <string key="reference"><xsl:value-of select="*[@key='aggregateId']"/></string>
      <map key="vendor">
        <string key="code"><xsl:value-of select="*[@key='companyId']"/></string>
      </map>
      <array key="lines">
        <xsl:for-each select="*[@key='entries']/map">
          <map>
            <string key="document"><xsl:value-of select="*[@key='invoiceId']"/></string>
            <!-- Copy amounts, and take sums from totals: XSLT 1.0 computes in floating point. -->
            <number key="gross"><xsl:value-of select="*[@key='amount']"/></number>
            <string key="currency"><xsl:value-of select="*[@key='currency']"/></string>
            <string key="text"><xsl:value-of select="*[@key='attributes']/*[@key='description']"/></string>
          </map>
        </xsl:for-each>
      </array>
    </map>
  </xsl:template>
</xsl:stylesheet>
