# What the window knows and computes. It has no Qt, so it is quick to build and simple to test.
add_library(gpscope_ui_state STATIC
  figures/class_figures.cpp figures/diagnostic_figures.cpp figures/history_figure.cpp figures/lab_figures.cpp
  figures/landscape_figure.cpp figures/map_figure.cpp figures/model_figure.cpp figures/model_layers.cpp figures/profiler_figure.cpp
  figures/timeline_figures.cpp plot/geometry.cpp plot/readout.cpp plot/ticks.cpp state/analyses.cpp state/choices.cpp
  state/command_line.cpp state/document.cpp state/files.cpp state/history.cpp state/importer.cpp state/job.cpp
  state/lab.cpp state/landscape.cpp state/parameters.cpp state/roles.cpp state/session.cpp state/worker.cpp
  timeline/analysis.cpp timeline/trace_log.cpp)
target_include_directories(gpscope_ui_state PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(gpscope_ui_state PUBLIC gpscope_engine PRIVATE fmt::fmt Threads::Threads)
target_precompile_headers(gpscope_ui_state REUSE_FROM gpscope_precompiled)

add_library(gpscope_ui STATIC
  application.cpp examples.cpp export_dialog.cpp file_dialogs.cpp file_menu.cpp headless.cpp
  import/column_list.cpp import/import_dialog.cpp launch.cpp main_window.cpp pages/baselines_page.cpp
  pages/compare_page.cpp pages/diagnostics_page.cpp pages/hardware_page.cpp pages/history_page.cpp pages/likelihood_page.cpp
  pages/plot_page.cpp pages/timeline_page.cpp panels/data_panel.cpp panels/messages.cpp panels/model_panel.cpp
  panels/parameter_list.cpp panels/run_panel.cpp plot/chart.cpp plot/chart_grid.cpp plot/frame.cpp
  plot/interactive_chart.cpp plot/marks.cpp plot/rendering.cpp preferences.cpp recovery.cpp theme.cpp
  widgets.cpp)
# Qt's `emit` would clash with TBB's headers.
target_compile_definitions(gpscope_ui PUBLIC QT_NO_KEYWORDS)
target_link_libraries(gpscope_ui PUBLIC gpscope_ui_state PRIVATE fmt::fmt Qt6::Charts Qt6::Svg Qt6::Widgets)
gpscope_precompile(gpscope_ui <QApplication> <QBoxLayout> <QComboBox> <QLabel> <QPainter> <QPushButton> <QTableWidget>)

set(resources ${PROJECT_SOURCE_DIR}/resources)
qt_add_resources(gpscope_ui resources PREFIX / BASE ${resources}
  FILES ${resources}/co2_weekly_statsmodels.csv ${resources}/gpscope.png)
