#include "io/hdf5/hdf5.hpp"

#include <array>

namespace slosh::hdf5 {
namespace {

/// Rows and components.
std::array<hsize_t, 2> extent_of(hid_t space) {
  if (checked(H5Sget_simple_extent_ndims(space)) > 2) throw Error("an array has more than two dimensions");
  std::array<hsize_t, 2> extent{1, 1};
  checked(H5Sget_simple_extent_dims(space, extent.data(), nullptr));
  return extent;
}

}  // namespace

Error last_error() {
  std::string cause;
  const auto keep_first = [](unsigned /*depth*/, const H5E_error2_t* error, void* text) -> herr_t {
    auto& kept = *static_cast<std::string*>(text);
    if (kept.empty() && error->desc != nullptr) kept = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &cause);
  return Error("HDF5: " + cause);
}

Handle file_access() {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
  // Our files never change once they have their names, and parallel file systems often have no locks.
#if H5_VERS_MAJOR != 1 || H5_VERS_MINOR != 12 || H5_VERS_RELEASE != 0  // which lacks the call
  checked(H5Pset_file_locking(access, false, true));
#endif
  return access;
}

hid_t native_type(Scalar scalar) {
  if (scalar == Scalar::int64) return H5T_NATIVE_INT64;
  return scalar == Scalar::float32 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
}

Handle row_space(std::int64_t rows, int components) {
  const std::array extent{static_cast<hsize_t>(rows), static_cast<hsize_t>(components)};
  return Handle(H5Screate_simple(components == 1 ? 1 : 2, extent.data(), nullptr));
}

void select_rows(hid_t space, std::int64_t first, std::int64_t count) {
  const std::array<hsize_t, 2> start{static_cast<hsize_t>(first), 0};
  const std::array<hsize_t, 2> extent{static_cast<hsize_t>(count), extent_of(space)[1]};
  checked(count == 0
              ? H5Sselect_none(space)
              : H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, extent.data(), nullptr));
}

InputFile::InputFile(const std::filesystem::path& path)
    : file_([&] {
        const Handle access = file_access();
        return Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access));
      }()) {}

Handle InputFile::dataset(const std::string& name) const {
  return Handle(H5Dopen2(file_, name.c_str(), H5P_DEFAULT));
}

bool InputFile::has(const std::string& name) const { return H5Lexists(file_, name.c_str(), H5P_DEFAULT) > 0; }

std::vector<std::string> InputFile::names_in(const std::string& group) const {
  std::vector<std::string> names;
  const auto append = [](hid_t /*group*/, const char* name, const H5L_info_t* /*link*/,
                         void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  const Handle opened(H5Gopen2(file_, group.c_str(), H5P_DEFAULT));
  checked(H5Literate(opened, H5_INDEX_NAME, H5_ITER_INC, nullptr, append, &names));
  return names;
}

std::int64_t InputFile::rows(const std::string& name) const {
  const Handle data = dataset(name);
  const Handle space(H5Dget_space(data));
  return static_cast<std::int64_t>(extent_of(space)[0]);
}

RowType InputFile::row_type(const std::string& name) const {
  constexpr hsize_t most_components = 64;
  const Handle data = dataset(name);
  const Handle space(H5Dget_space(data));
  const Handle type(H5Dget_type(data));
  const hsize_t components = extent_of(space)[1];
  if (components < 1 || components > most_components) throw Error("'" + name + "' has an unusable shape");
  const Scalar real = H5Tget_size(type) == sizeof(float) ? Scalar::float32 : Scalar::float64;
  return {H5Tget_class(type) == H5T_INTEGER ? Scalar::int64 : real, static_cast<int>(components)};
}

HostArray InputFile::read(const std::string& name, std::int64_t first, std::int64_t count,
                          std::optional<Scalar> scalar) const {
  if (first < 0 || count < 0 || count > rows(name) - first) throw Error("'" + name + "' has too few rows");
  HostArray array{name.substr(name.rfind('/') + 1), row_type(name), {}};
  array.type.scalar = scalar.value_or(array.type.scalar);
  array.bytes.resize(count * array.type.bytes());
  if (count == 0) return array;

  const Handle data = dataset(name);
  const Handle in_file(H5Dget_space(data));
  select_rows(in_file, first, count);
  const Handle in_memory = row_space(count, array.type.components);
  checked(H5Dread(data, native_type(array.type.scalar), in_memory, in_file, H5P_DEFAULT, array.bytes.data()));
  return array;
}

std::vector<double> InputFile::numbers(const std::string& name) const {
  const HostArray array = read(name, 0, rows(name), Scalar::float64);
  if (array.type.components != 1) throw Error("'" + name + "' is no list of numbers");
  return {array.as<double>().begin(), array.as<double>().end()};
}

std::int64_t InputFile::integer(const std::string& name) const {
  const HostArray array = read(name, 0, 1, Scalar::int64);
  if (array.type.components != 1) throw Error("'" + name + "' is no single number");
  return array.as<std::int64_t>()[0];
}

std::string InputFile::text(const std::string& name) const {
  std::string text(rows(name), '\0');
  const Handle data = dataset(name);
  const Handle in_memory = row_space(std::ssize(text), 1);
  const Handle in_file(H5Dget_space(data));
  checked(H5Dread(data, H5T_NATIVE_UINT8, in_memory, in_file, H5P_DEFAULT, text.data()));
  return text;
}

}  // namespace slosh::hdf5
