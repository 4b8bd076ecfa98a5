#pragma once
#include <cstdlib>
#include <string>
inline float tune_value(const char* name, float otherwise) {
  const char* text = std::getenv((std::string("T_") + name).c_str());
  return text ? std::stof(text) : otherwise;
}
#define TUNE(name, value)                                      \
  static const float name##_static = tune_value(#name, value); \
  const float name = name##_static
