<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<!-- GB/T 9704-2012. Each entry replaces what it lists in the style of that name in business.xml. A line is 579. -->
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
  <w:docDefaults>
    <w:rPrDefault><w:rPr>
      <w:rFonts w:ascii="$latin" w:hAnsi="$latin" w:cs="$latin" w:eastAsia="仿宋" w:hint="$hint"/>
      <w:sz w:val="$size"/><w:szCs w:val="$size"/><w:lang w:val="en-US" w:eastAsia="zh-CN"/>
    </w:rPr></w:rPrDefault>
    <w:pPrDefault><w:pPr><w:autoSpaceDE w:val="0"/><w:autoSpaceDN w:val="0"/></w:pPr></w:pPrDefault>
  </w:docDefaults>
  <w:style>
    <w:name w:val="Normal"/>
    <w:rPr><w:rFonts w:eastAsia="仿宋"/><w:sz w:val="$size"/></w:rPr>
  </w:style>
  <w:style>
    <w:name w:val="Body Text"/>
    <w:pPr>
      <w:widowControl w:val="0"/>
      <w:spacing w:before="0" w:after="0" w:line="579" w:lineRule="exact"/>
      <w:ind w:firstLineChars="200" w:firstLine="$chars2"/><w:jc w:val="both"/>
    </w:pPr>
    <w:rPr><w:spacing w:val="-5"/></w:rPr>
  </w:style>
  <!-- 7.2: the issuer is 35 mm under the top of the text, and the rule 4 mm under the number. -->
  <w:style>
    <w:name w:val="Marking"/>
    <w:pPr/>
    <w:rPr><w:rFonts w:eastAsia="黑体"/></w:rPr>
  </w:style>
  <w:style>
    <w:name w:val="Issuer"/>
    <w:pPr>
      <w:keepNext/><w:snapToGrid w:val="0"/>
      <w:spacing w:before="1984" w:after="0" w:line="1158" w:lineRule="exact"/><w:jc w:val="center"/>
    </w:pPr>
    <w:rPr><w:rFonts w:eastAsia="方正小标宋简体"/><w:color w:val="FF0000"/><w:sz w:val="96"/></w:rPr>
  </w:style>
  <w:style>
    <w:name w:val="Document Number"/>
    <w:pPr>
      <w:keepNext/><w:pBdr><w:bottom w:val="single" w:sz="12" w:space="6" w:color="FF0000"/></w:pBdr>
      <w:spacing w:before="1158" w:after="1158"/><w:jc w:val="center"/>
    </w:pPr>
  </w:style>
  <!-- 7.3 -->
  <w:style>
    <w:name w:val="Title"/><w:basedOn w:val="Unindented"/>
    <w:pPr><w:keepNext/><w:keepLines/><w:snapToGrid w:val="0"/><w:spacing w:after="579" w:line="640" w:lineRule="exact"/><w:jc w:val="center"/></w:pPr>
    <w:rPr><w:rFonts w:eastAsia="方正小标宋简体"/><w:spacing w:val="0"/><w:sz w:val="44"/></w:rPr>
  </w:style>
  <w:style>
    <w:name w:val="Subtitle"/>
    <w:pPr><w:keepNext/><w:spacing w:after="579"/><w:jc w:val="center"/></w:pPr>
    <w:rPr><w:rFonts w:eastAsia="楷体"/></w:rPr>
  </w:style>
  <w:style>
    <w:name w:val="heading 1"/><w:basedOn w:val="BodyText"/>
    <w:pPr><w:keepNext/><w:outlineLvl w:val="0"/></w:pPr>
    <w:rPr><w:rFonts w:eastAsia="黑体"/></w:rPr>
  </w:style>
  <w:style>
    <w:name w:val="heading 2"/><w:basedOn w:val="BodyText"/>
    <w:pPr><w:keepNext/><w:outlineLvl w:val="1"/></w:pPr>
    <w:rPr><w:rFonts w:eastAsia="楷体"/></w:rPr>
  </w:style>
  <w:style>
    <w:name w:val="heading 3"/><w:basedOn w:val="BodyText"/>
    <w:pPr><w:keepNext/><w:outlineLvl w:val="2"/></w:pPr>
    <w:rPr/>
  </w:style>
  <w:style>
    <w:name w:val="heading 4"/><w:basedOn w:val="BodyText"/>
    <w:pPr><w:keepNext/><w:outlineLvl w:val="3"/></w:pPr>
    <w:rPr/>
  </w:style>
  <w:style>
    <w:name w:val="Run-in Heading 1"/>
    <w:rPr><w:rFonts w:eastAsia="黑体"/></w:rPr>
  </w:style>
  <w:style>
    <w:name w:val="Run-in Heading 2"/>
    <w:rPr><w:rFonts w:eastAsia="楷体"/></w:rPr>
  </w:style>
  <w:style>
    <w:name w:val="List Paragraph"/>
    <w:pPr/>
  </w:style>
  <w:style>
    <w:name w:val="List Lead"/>
    <w:pPr/>
  </w:style>
  <w:style>
    <w:name w:val="Quote"/><w:basedOn w:val="BodyText"/>
    <w:pPr/>
    <w:rPr><w:rFonts w:eastAsia="楷体"/></w:rPr>
  </w:style>
  <w:style>
    <w:name w:val="caption"/>
    <w:pPr><w:jc w:val="center"/></w:pPr>
    <w:rPr><w:rFonts w:eastAsia="黑体"/><w:sz w:val="28"/></w:rPr>
  </w:style>
  <w:style>
    <w:name w:val="Attachments"/>
    <w:pPr><w:spacing w:before="579"/><w:ind w:left="$attachments" w:hanging="$chars3"/><w:jc w:val="left"/></w:pPr>
  </w:style>
  <w:style>
    <w:name w:val="Signature"/>
    <w:pPr><w:keepLines/><w:ind w:right="1280"/><w:jc w:val="right"/></w:pPr>
  </w:style>
  <w:style>
    <w:name w:val="Annex Label"/>
    <w:pPr><w:keepNext/><w:spacing w:after="579"/></w:pPr>
    <w:rPr><w:rFonts w:eastAsia="黑体"/></w:rPr>
  </w:style>
  <w:style>
    <w:name w:val="TOC Heading"/><w:basedOn w:val="Unindented"/>
    <w:pPr><w:keepNext/><w:spacing w:after="289"/><w:jc w:val="center"/></w:pPr>
    <w:rPr><w:rFonts w:eastAsia="黑体"/></w:rPr>
  </w:style>
  <w:style>
    <w:name w:val="toc 1"/>
    <w:pPr><w:jc w:val="left"/></w:pPr>
  </w:style>
  <w:style>
    <w:name w:val="Table Text"/>
    <w:pPr><w:snapToGrid w:val="0"/><w:spacing w:before="0" w:after="0" w:line="460" w:lineRule="exact"/></w:pPr>
    <w:rPr><w:sz w:val="24"/></w:rPr>
  </w:style>
  <w:style>
    <w:name w:val="Table Heading"/>
    <w:rPr><w:rFonts w:eastAsia="黑体"/></w:rPr>
  </w:style>
  <w:style>
    <w:name w:val="Ruled"/>
    <w:tblPr>
      <w:tblBorders>
        <w:top w:val="single" w:sz="4" w:space="0" w:color="auto"/>
        <w:left w:val="single" w:sz="4" w:space="0" w:color="auto"/>
        <w:bottom w:val="single" w:sz="4" w:space="0" w:color="auto"/>
        <w:right w:val="single" w:sz="4" w:space="0" w:color="auto"/>
        <w:insideH w:val="single" w:sz="4" w:space="0" w:color="auto"/>
        <w:insideV w:val="single" w:sz="4" w:space="0" w:color="auto"/>
      </w:tblBorders>
      <w:tblCellMar><w:left w:w="110" w:type="dxa"/><w:right w:w="110" w:type="dxa"/></w:tblCellMar>
    </w:tblPr>
    <w:tblStylePr w:type="firstRow"/>
  </w:style>
  <!-- 7.4: the imprint stands at the foot of the last page, in 四号 and a character in from each margin. -->
  <w:style>
    <w:name w:val="Copies"/>
    <w:pPr>
      <w:keepLines/><w:framePr w:w="8845" w:wrap="notBeside" w:hAnchor="margin" w:vAnchor="margin" w:xAlign="center" w:yAlign="bottom"/>
      <w:ind w:firstLine="280"/><w:jc w:val="left"/>
    </w:pPr>
    <w:rPr><w:sz w:val="28"/></w:rPr>
  </w:style>
</w:styles>
