// Saving and loading any module's parameters, as a safetensors file.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "nn/module.hpp"
#include "nn/safetensors.hpp"

namespace heed {

void save(const Module& module, const std::filesystem::path& path,
          const std::map<std::string, std::string>& metadata = {});

// Fills the module's existing tensors, so an optimizer that holds them stays valid, and returns the file's
// metadata. A missing, extra or wrong-shaped tensor, another value of a setting or a failed checksum is an
// error that leaves the module as it was.
std::map<std::string, std::string> load(Module& module, const std::filesystem::path& path);

namespace detail {

// A file keeps the module's settings in its metadata. A setting that an older file lacks is not compared.
std::map<std::string, std::string> with_settings(std::map<std::string, std::string> metadata,
                                                 const Module& module);
void require_same_settings(const SafetensorsReader& file, const Module& module);

void load_parameters(SafetensorsReader& file, Module& module);  // load(), from a file that is open

}  // namespace detail

}  // namespace heed
