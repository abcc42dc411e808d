#include "nn/safetensors.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <tuple>
#include <utility>

#include "autograd/kernels/half.hpp"
#include "nn/atomic_file.hpp"
#include "nn/float16.hpp"

namespace heed {
namespace {

static_assert(std::endian::native == std::endian::little, "the format is little-endian");

using Json = nlohmann::json;
using Entry = SafetensorsReader::Entry;

constexpr Index length_bytes = sizeof(std::uint64_t);
constexpr const char* metadata_key = "__metadata__";

struct StoredType {
    std::string_view code;
    DType read_as;
    Index bytes;
};

// Heed's own come first, in DType's order.
constexpr std::array stored_types{StoredType{"F32", DType::float32, 4},  StoredType{"F64", DType::float64, 8},
                                  StoredType{"I32", DType::int32, 4},    StoredType{"F16", DType::float32, 2},
                                  StoredType{"BF16", DType::float32, 2}, StoredType{"I64", DType::int32, 8},
                                  StoredType{"U8", DType::int32, 1},     StoredType{"BOOL", DType::int32, 1}};

std::string_view code_of(DType dtype) { return stored_types[static_cast<int>(dtype)].code; }

// A tensor as it is written.
struct Stored {
    const NamedTensor* named;
    std::string_view code;
    std::span<const std::byte> bytes;
};

void require_within(std::string_view what, std::uint64_t count, std::uint64_t limit) {
    if (count > limit) throw Error("{} is {}; the limit is {}", what, count, limit);
}

// Run before parsing, because a JSON tree takes many times the memory of its text.
void require_modest(std::string_view header) {
    Index depth = 0, values = 0;
    bool quoted = false;
    for (std::size_t i = 0; i < header.size(); ++i) {
        const char c = header[i];
        if (c == '\\') ++i;
        if (c == '"') quoted = !quoted;
        if (quoted) continue;
        depth += (c == '{' || c == '[') - (c == '}' || c == ']');
        if (depth > max_safetensors_nesting) {
            throw Error("the header is nested more than {} deep", max_safetensors_nesting);
        }
        if (c == ',' && ++values > max_safetensors_tensors * (max_safetensors_rank + 5)) {
            throw Error("the header has more values than {} tensors need", max_safetensors_tensors);
        }
    }
}

std::vector<Index> whole_numbers(const Json& tensor, const char* key) {
    const auto whole = [](const Json& number) { return number.is_number_unsigned() && number <= 0x1p62; };
    const auto list = tensor.find(key);
    if (list == tensor.end() || !list->is_array() || !std::all_of(list->begin(), list->end(), whole)) {
        throw Error("its {} must be a list of whole numbers", key);
    }
    return list->get<std::vector<Index>>();
}

Entry parse_entry(const Json& tensor) {
    if (!tensor.contains("dtype") || !tensor["dtype"].is_string()) throw Error("it has no dtype");
    const std::string code = tensor["dtype"];
    const auto type = std::find_if(stored_types.begin(), stored_types.end(),
                                   [&](const StoredType& known) { return known.code == code; });
    if (type == stored_types.end())
        throw Error("its type is {:.20}; Heed reads F32, F64, F16, BF16, I32, I64, U8 and BOOL", code);
    const Shape shape = whole_numbers(tensor, "shape");
    require_within("its number of axes", shape.size(), max_safetensors_rank);
    const std::vector<Index> offsets = whole_numbers(tensor, "data_offsets");
    if (offsets.size() != 2) throw Error("its data_offsets must be two numbers");

    const Entry entry{type->read_as, shape, offsets[0], offsets[1]};
    const Index needed = element_count(shape) * type->bytes;
    if (entry.end - entry.begin != needed) {
        throw Error("{} {} takes {} bytes, but its offsets span {}", to_string(shape), code, needed,
                    entry.end - entry.begin);
    }
    return entry;
}

// The tensors must cover the data exactly, so they take no more memory than four times the file's size.
void require_tiling(const std::map<std::string, Entry>& entries, Index data_bytes) {
    std::vector<std::tuple<Index, Index, std::string_view>> spans;
    for (const auto& [name, entry] : entries) spans.emplace_back(entry.begin, entry.end, name);
    std::sort(spans.begin(), spans.end());
    Index covered = 0;
    for (const auto& [begin, end, name] : spans) {
        if (begin < covered) throw Error("the tensor '{:.200}' overlaps the one before it", name);
        if (begin > covered) throw Error("there is a gap before the tensor '{:.200}'", name);
        covered = end;
    }
    require_within("the tensors' size in bytes", covered, max_safetensors_data_bytes);
    if (covered > data_bytes) {
        throw Error("the file is cut off: its tensors need {} bytes and it has {}", covered, data_bytes);
    }
    if (covered < data_bytes) throw Error("{} stray bytes follow the last tensor", data_bytes - covered);
}

std::string make_header(const std::vector<Stored>& tensors,
                        const std::map<std::string, std::string>& metadata) {
    require_within("the number of tensors", tensors.size(), max_safetensors_tensors);
    require_within("the number of metadata entries", metadata.size(), max_safetensors_tensors);
    Json header{{metadata_key, metadata}};
    Index offset = 0;
    for (const auto& [named, code, bytes] : tensors) {
        const auto& [name, tensor] = *named;
        if (header.contains(name)) throw Error("the name '{}' is already taken", name);
        require_within(name + "'s number of axes", tensor.rank(), max_safetensors_rank);
        const Index end = offset + std::ssize(bytes);
        header[name] = {{"dtype", code}, {"shape", tensor.shape()}, {"data_offsets", {offset, end}}};
        offset = end;
    }
    require_within("the tensors' size in bytes", offset, max_safetensors_data_bytes);
    std::string text = header.dump();
    text.resize((text.size() + 7) / 8 * 8, ' ');
    require_within("the header's size in bytes", text.size(), max_safetensors_header_bytes);
    return text;
}

std::unique_ptr<std::istream> open(const std::filesystem::path& path) {
    std::error_code ignored;
    if (const auto status = std::filesystem::status(path, ignored);
        exists(status) && !is_regular_file(status)) {
        throw Error("{}: this is not a file", path.string());
    }
    auto file = std::make_unique<std::ifstream>(path, std::ios::binary);
    if (!*file) throw Error("{}: cannot read it: {}", path.string(), std::strerror(errno));
    return file;
}

std::vector<std::uint16_t> float16_bits(const NamedTensor& named) {
    const Tensor floats = named.tensor.detach().to(DType::float32);
    for (const float value : floats.values<float>()) {
        if (!std::isfinite(value) || std::abs(value) <= max_float16) continue;
        throw Error("the tensor '{}' holds {}, and F16 ends at {}", named.name, value, max_float16);
    }
    return kernels::to_float16(floats.values<float>());
}

void write_tensors(const std::filesystem::path& path, const std::vector<NamedTensor>& tensors,
                   const std::map<std::string, std::string>& metadata, bool as_float16) {
    // With the widest elements first, every tensor is aligned for a reader that maps the file into memory.
    std::vector<Stored> ordered;
    for (const DType dtype : {DType::float64, DType::float32, DType::int32}) {
        for (const NamedTensor& named : tensors) {
            if (!named.tensor.defined())
                throw Error("{}: cannot write it: the tensor '{}' has no value", path.string(), named.name);
            if (named.tensor.dtype() != dtype || (as_float16 && dtype != DType::int32)) continue;
            ordered.push_back({&named, code_of(dtype), named.tensor.bytes()});
        }
    }
    std::vector<std::vector<std::uint16_t>> halves;
    std::string header;
    try {
        for (const NamedTensor& named : tensors) {
            if (!as_float16 || named.tensor.dtype() == DType::int32) continue;
            halves.push_back(float16_bits(named));
            ordered.push_back({&named, "F16", std::as_bytes(std::span(halves.back()))});
        }
        header = make_header(ordered, metadata);
    } catch (const Error& error) {
        throw Error("{}: cannot write it: {}", path.string(), error.what());
    } catch (const Json::type_error&) {
        throw Error("{}: cannot write it: names and metadata must be UTF-8", path.string());
    }
    const std::uint64_t length = header.size();
    AtomicFile file(path);
    file.write(std::as_bytes(std::span(&length, 1)));
    file.write(header);
    for (const Stored& stored : ordered) file.write(stored.bytes);
    file.commit();
}

}  // namespace

void write_safetensors(const std::filesystem::path& path, const std::vector<NamedTensor>& tensors,
                       const std::map<std::string, std::string>& metadata) {
    write_tensors(path, tensors, metadata, /*as_float16=*/false);
}

void write_safetensors_float16(const std::filesystem::path& path, const std::vector<NamedTensor>& tensors,
                               const std::map<std::string, std::string>& metadata) {
    write_tensors(path, tensors, metadata, /*as_float16=*/true);
}

Tensor rounded_to_float16(const Tensor& x) {
    const Tensor rounded = x.detach().to(DType::float32).clone();
    kernels::from_float16(kernels::to_float16(rounded.values<float>()), rounded.values<float>());
    return rounded;
}

SafetensorsReader::SafetensorsReader(const std::filesystem::path& path)
    : SafetensorsReader(open(path), path.string()) {}

SafetensorsReader::SafetensorsReader(std::unique_ptr<std::istream> stream, std::string name)
    : stream_(std::move(stream)), name_(std::move(name)) {
    try {
        read_header();
    } catch (const Error& error) {
        throw Error("{}: {}", name_, error.what());
    }
}

void SafetensorsReader::read_header() {
    const Index file_bytes = stream_->seekg(0, std::ios::end).tellg();
    if (file_bytes <= length_bytes) {
        throw Error("the file is cut off, or not a safetensors file: it has only {} bytes", file_bytes);
    }
    std::uint64_t length = 0;
    stream_->seekg(0).read(reinterpret_cast<char*>(&length), length_bytes);
    if (stream_->peek() != '{') throw Error("this is not a safetensors file");
    require_within("the header's size in bytes", length, max_safetensors_header_bytes);
    data_start_ = length_bytes + static_cast<Index>(length);
    if (data_start_ > file_bytes) throw Error("the file is cut off inside its header");

    std::string text(length, ' ');
    stream_->read(text.data(), std::ssize(text));
    require_modest(text);
    Json header = Json::parse(text, nullptr, /*allow_exceptions=*/false);
    if (!header.is_object()) throw Error("the header is not valid JSON");

    Json metadata = std::move(header[metadata_key]);
    header.erase(metadata_key);
    require_within("the number of tensors", header.size(), max_safetensors_tensors);
    require_within("the number of metadata entries", metadata.size(), max_safetensors_tensors);
    for (const auto& item : metadata.items()) {
        if (!metadata.is_object() || !item.value().is_string()) {
            throw Error("the metadata must map names to strings");
        }
        metadata_[item.key()] = std::move(item.value().get_ref<std::string&>());
    }
    for (const auto& item : header.items()) {
        try {
            entries_[item.key()] = parse_entry(item.value());
            codes_[item.key()] = item.value()["dtype"];
        } catch (const Error& error) {
            throw Error("the tensor '{:.200}': {}", item.key(), error.what());
        }
    }
    require_tiling(entries_, file_bytes - data_start_);
}

void SafetensorsReader::read_bytes(Index offset, std::span<std::byte> destination) {
    stream_->seekg(data_start_ + offset);
    if (!stream_->read(reinterpret_cast<char*>(destination.data()), std::ssize(destination))) {
        throw Error("{}: the file was cut off or became unreadable while it was open", name_);
    }
}

Tensor SafetensorsReader::read(const std::string& name) {
    if (!entries_.contains(name)) throw Error("{}: the tensor '{}' is missing", name_, name);
    const Entry& entry = entries_.at(name);
    const std::string& code = codes_.at(name);
    Tensor tensor = Tensor::empty(entry.shape, entry.dtype);
    const auto read_integers = [&]<typename Integer>(Integer) {
        std::vector<Integer> numbers(tensor.size());
        read_bytes(entry.begin, std::as_writable_bytes(std::span(numbers)));
        for (const Integer number : numbers) {
            if (std::in_range<std::int32_t>(number)) continue;
            throw Error("{}: the tensor '{:.200}' holds {}, which does not fit Heed's int32", name_, name,
                        number);
        }
        std::copy(numbers.begin(), numbers.end(), tensor.values<std::int32_t>().begin());
    };
    if (code == "F16" || code == "BF16") {
        std::vector<std::uint16_t> bits(tensor.size());
        read_bytes(entry.begin, std::as_writable_bytes(std::span(bits)));
        (code == "F16" ? kernels::from_float16 : kernels::from_bfloat16)(bits, tensor.values<float>());
    } else if (code == "I64") {
        read_integers(std::int64_t());
    } else if (code == "U8" || code == "BOOL") {
        read_integers(std::uint8_t());
    } else {
        read_bytes(entry.begin, tensor.bytes());
    }
    return tensor;
}

std::map<std::string, Tensor> SafetensorsReader::read_all() {
    std::map<std::string, Tensor> tensors;
    for (const auto& [name, entry] : entries_) tensors[name] = read(name);
    return tensors;
}

void SafetensorsReader::read_into(const std::vector<NamedTensor>& destinations) {
    std::vector<std::string> faults;
    std::set<std::string_view> wanted;
    for (const auto& [name, tensor] : destinations) {
        wanted.insert(name);
        const auto found = entries_.find(name);
        if (found == entries_.end()) {
            faults.push_back(fmt::format("the tensor '{}' is missing", name));
        } else if (const Entry& entry = found->second;
                   entry.shape != tensor.shape() ||
                   (entry.dtype == DType::int32) != (tensor.dtype() == DType::int32)) {
            faults.push_back(fmt::format("the tensor '{}' is {} {} where {} {} is needed", name,
                                         to_string(entry.shape), to_string(entry.dtype),
                                         to_string(tensor.shape()), to_string(tensor.dtype())));
        }
    }
    for (const auto& [name, entry] : entries_) {
        if (!wanted.contains(name)) faults.push_back(fmt::format("the tensor '{:.200}' is extra", name));
    }
    if (constexpr std::size_t shown = 8; faults.size() > shown + 1) {
        faults[shown] = fmt::format("and {} more", faults.size() - shown);
        faults.resize(shown + 1);
    }
    if (!faults.empty()) throw Error("{}: {}", name_, fmt::join(faults, "; "));
    for (const auto& [name, code] : codes_) {
        if (code == "I64") std::ignore = read(name);  // which throws if its numbers do not fit
    }

    for (const auto& [name, tensor] : destinations) {
        const Entry& entry = entries_.at(name);
        if (codes_.at(name) == code_of(tensor.dtype())) {
            tensor.note_change();
            read_bytes(entry.begin, tensor.bytes());
        } else {
            tensor.assign(read(name));
        }
    }
}

}  // namespace heed
