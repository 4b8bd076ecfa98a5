#pragma once

#include <cmath>
#include <type_traits>

#include "domains/backend.hpp"

namespace slosh {

/// Three numbers, or three SIMD packs of them.
template <class T>
struct Vec3 {
  T x{}, y{}, z{};

  SLOSH_FN constexpr T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  SLOSH_FN constexpr const T& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

  template <class U>
  SLOSH_FN constexpr Vec3<U> as() const {
    return {static_cast<U>(x), static_cast<U>(y), static_cast<U>(z)};
  }

  SLOSH_FN constexpr Vec3 operator-() const { return {-x, -y, -z}; }
  SLOSH_FN constexpr Vec3 operator+(const Vec3& b) const { return {x + b.x, y + b.y, z + b.z}; }
  SLOSH_FN constexpr Vec3 operator-(const Vec3& b) const { return {x - b.x, y - b.y, z - b.z}; }
  SLOSH_FN constexpr Vec3 operator*(const T& s) const { return {x * s, y * s, z * s}; }
  SLOSH_FN constexpr Vec3 operator/(const T& s) const { return {x / s, y / s, z / s}; }
  SLOSH_FN constexpr Vec3& operator+=(const Vec3& b) { return *this = *this + b; }
  SLOSH_FN constexpr Vec3& operator-=(const Vec3& b) { return *this = *this - b; }
  SLOSH_FN constexpr bool operator==(const Vec3& b) const { return x == b.x && y == b.y && z == b.z; }
};

using Vec3d = Vec3<double>;
using Vec3f = Vec3<float>;

template <class T>
SLOSH_FN constexpr Vec3<T> operator*(const std::type_identity_t<T>& s, const Vec3<T>& a) {
  return a * s;
}

template <class T>
SLOSH_FN constexpr T dot(const Vec3<T>& a, const Vec3<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
SLOSH_FN constexpr Vec3<T> cross(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class T>
SLOSH_FN T norm(const Vec3<T>& a) {
  using std::sqrt;
  return sqrt(dot(a, a));
}

/// Like std::min and std::max, but callable from kernels.
template <class T>
SLOSH_FN constexpr T lesser(T a, T b) {
  return a < b ? a : b;
}
template <class T>
SLOSH_FN constexpr T greater(T a, T b) {
  return a > b ? a : b;
}

template <class T>
SLOSH_FN constexpr Vec3<T> lesser(Vec3<T> a, Vec3<T> b) {
  return {lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)};
}
template <class T>
SLOSH_FN constexpr Vec3<T> greater(Vec3<T> a, Vec3<T> b) {
  return {greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z)};
}

}  // namespace slosh
