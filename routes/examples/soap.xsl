<?xml version="1.0" encoding="UTF-8"?>
<!-- Puts an aggregate into a SOAP 1.1 envelope. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:soap="http://schemas.xmlsoap.org/soap/envelope/" xmlns="urn:example:ledger">
  <xsl:template match="/map">
    <soap:Envelope>
      <soap:Body>
        <PostInvoices>
          <Reference><xsl:value-of select="*[@key='aggregateId']"/></Reference>
          <Company><xsl:value-of select="*[@key='companyId']"/></Company>
          <!-- Copy amounts, and take sums from totals: XSLT 1.0 computes in floating point. -->
          <xsl:for-each select="*[@key='totals']/*">
            <Total currency="{@key}"><xsl:value-of select="."/></Total>
          </xsl:for-each>
          <xsl:for-each select="*[@key='entries']/map">
            <Invoice number="{*[@key='invoiceId']}">
              <Amount currency="{*[@key='currency']}"><xsl:value-of select="*[@key='amount']"/></Amount>
              <Text><xsl:value-of select="*[@key='attributes']/*[@key='description']"/></Text>
            </Invoice>
          </xsl:for-each>
        </PostInvoices>
      </soap:Body>
    </soap:Envelope>
  </xsl:template>
</xsl:stylesheet>
