<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-gpscope">
    <comment>GPScope project</comment>
    <sub-class-of type="application/json"/>
    <icon name="gpscope"/>
    <glob pattern="*.gpscope"/>
    <magic priority="60">
      <match type="string" offset="0" value='{"format":"gpscope-project"'/>
    </magic>
  </mime-type>
</mime-info>
