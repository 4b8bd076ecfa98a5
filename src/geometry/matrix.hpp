#pragma once

#include "geometry/pose.hpp"

namespace slosh {

/// A 3 x 3 matrix, by its columns, of numbers or of SIMD packs.
template <class T>
struct Matrix3 {
  using Column = Vec3<T>;

  Column x, y, z;

  static SLOSH_FN Matrix3 scalar(T s) { return {{s, T{}, T{}}, {T{}, s, T{}}, {T{}, T{}, s}}; }
  /// a b^T
  static SLOSH_FN Matrix3 outer(const Column& a, const Column& b) { return {a * b.x, a * b.y, a * b.z}; }
  static SLOSH_FN Matrix3 outer(const Column& a) { return outer(a, a); }
  static Matrix3 of(const Rotation& r) { return {r({1, 0, 0}), r({0, 1, 0}), r({0, 0, 1})}; }

  SLOSH_FN Column operator*(const Column& a) const { return x * a.x + y * a.y + z * a.z; }
  SLOSH_FN Matrix3 operator*(const Matrix3& b) const { return {*this * b.x, *this * b.y, *this * b.z}; }
  SLOSH_FN Matrix3 operator*(T s) const { return {x * s, y * s, z * s}; }
  SLOSH_FN Matrix3 operator+(const Matrix3& b) const { return {x + b.x, y + b.y, z + b.z}; }
  SLOSH_FN Matrix3 operator-(const Matrix3& b) const { return {x - b.x, y - b.y, z - b.z}; }
  SLOSH_FN Matrix3& operator+=(const Matrix3& b) { return *this = *this + b; }

  SLOSH_FN T trace() const { return x.x + y.y + z.z; }
  /// The sum of the products of matching entries.
  SLOSH_FN T contracted(const Matrix3& b) const { return dot(x, b.x) + dot(y, b.y) + dot(z, b.z); }
  SLOSH_FN T determinant() const { return dot(x, cross(y, z)); }
  SLOSH_FN Matrix3 transposed() const { return {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}; }
  /// The inverse times the determinant.
  SLOSH_FN Matrix3 adjugate() const { return Matrix3{cross(y, z), cross(z, x), cross(x, y)}.transposed(); }
  /// The symmetric matrix with this one's lower triangle. A sum that ends here never computes the rest.
  SLOSH_FN Matrix3 mirrored() const { return {x, {x.y, y.y, y.z}, {x.z, y.z, z.z}}; }
  Matrix3 inverse() const { return adjugate() * (1 / determinant()); }
  /// A tensor after its body has turned.
  Matrix3 turned(const Rotation& r) const { return of(r) * *this * of(r).transposed(); }
};

using Matrix = Matrix3<double>;

}  // namespace slosh
