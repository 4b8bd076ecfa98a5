find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED)

slosh_library(scene
  SOURCES document.cpp scene_file.cpp section.cpp spelling.cpp table_keys.cpp
  PUBLIC slosh::domains
  PRIVATE fmt::fmt)
# Header-only, since the packaged library writes 0.1 as 0.10000000000000001.
target_include_directories(slosh_scene SYSTEM PRIVATE ${TOMLPLUSPLUS_INCLUDE_DIR})
target_compile_definitions(slosh_scene PRIVATE TOML_FLOAT_CHARCONV=1)
