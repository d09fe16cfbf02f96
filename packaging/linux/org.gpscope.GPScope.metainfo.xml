<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.gpscope.GPScope</id>
  <name>GPScope</name>
  <summary>Exact Gaussian-process regression</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT AND GPL-3.0-only</project_license>
  <description>
    <p>
      GPScope opens a table and fits a Gaussian process to it, with no tuning. It plots the predictive mean with its
      uncertainty, and shows a live timeline of the computation, on the CPU or an NVIDIA GPU.
    </p>
  </description>
  <launchable type="desktop-id">gpscope.desktop</launchable>
  <provides>
    <binary>gpscope</binary>
    <mediatype>application/x-gpscope</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
