// Safetensors files, saved modules and atomic writing.
#include <fmt/ranges.h>

#include <sys/resource.h>

#include <csignal>

#include "nn/atomic_file.hpp"
#include "nn/gru.hpp"
#include "nn/linear.hpp"
#include "nn/safetensors.hpp"
#include "nn/serialize.hpp"
#include "tests/catch.hpp"
#include "tests/scratch.hpp"
#include "tests/tensors.hpp"

using namespace heed;

namespace {

std::string length_field(std::uint64_t length) {
    return {reinterpret_cast<const char*>(&length), sizeof length};
}

std::string file_with(const std::string& header, std::size_t data_bytes = 0) {
    return length_field(header.size()) + header + std::string(data_bytes, '\0');
}

std::string entry(const std::string& name, const std::string& shape, const std::string& offsets,
                  const std::string& type = "F32") {
    return fmt::format(R"("{}":{{"dtype":"{}","shape":[{}],"data_offsets":[{}]}})", name, type, shape,
                       offsets);
}

std::string refusal_of(const std::string& bytes) {
    try {
        SafetensorsReader(std::make_unique<std::istringstream>(bytes), "given.safetensors").read_all();
    } catch (const Error& error) {
        CHECK(std::string(error.what()).starts_with("given.safetensors: "));
        return error.what();
    }
    return "accepted";
}

// While it exists, writing past `bytes` fails as it does on a full disk.
class SmallDisk {
public:
    explicit SmallDisk(rlim_t bytes) {
        getrlimit(RLIMIT_FSIZE, &before_);
        const rlimit small{bytes, before_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &small);
    }
    ~SmallDisk() {
        setrlimit(RLIMIT_FSIZE, &before_);
        std::signal(SIGXFSZ, handler_);
    }

private:
    rlimit before_{};
    void (*handler_)(int) = std::signal(SIGXFSZ, SIG_IGN);
};

}  // namespace

TEST_CASE("tensors and metadata come back exactly") {
    const Scratch scratch;
    Random random;
    const std::vector<NamedTensor> tensors{{"narrow", Tensor::normal({3, 1}, random)},
                                           {"wide \"é\"", noise({2, 2, 2}, random)},
                                           {"ids", Tensor::ids({-7, 2'000'000'001})},
                                           {"scalar", Tensor::scalar(1.5)},
                                           {"none", Tensor::zeros({0, 4})}};
    const std::map<std::string, std::string> metadata{{"nested", R"([[[["\\", "\"[[[["]]]])"}, {"", "là\n"}};
    write_safetensors(scratch.path("a"), tensors, metadata);

    SafetensorsReader file(scratch.path("a"));
    CHECK(file.metadata() == metadata);
    const std::map<std::string, Tensor> found = file.read_all();
    CHECK(found.size() == tensors.size());
    for (const NamedTensor& named : tensors) {
        CHECK(found.at(named.name).dtype() == named.tensor.dtype());
        CHECK(distance(found.at(named.name), named.tensor) == 0);
    }

    const std::string whole = contents_of(scratch.path("a"));
    for (std::size_t size = 0; size < whole.size(); ++size) {
        CHECK_THAT(refusal_of(whole.substr(0, size)), mentions("cut off"));
    }
}

TEST_CASE("the bytes on disk follow the format") {
    const Scratch scratch;
    write_safetensors(scratch.path("a"), {{"x", Tensor::ids({0x64636261})}});
    CHECK(contents_of(scratch.path("a")) ==
          file_with(R"({"__metadata__":{},"x":{"data_offsets":[0,4],"dtype":"I32","shape":[1]}})") + "abcd");
    CHECK(refusal_of(file_with("{" + entry("x", "1", "0,4") + "}   ", 4)) == "accepted");
}

TEST_CASE("a foreign or inconsistent file is refused with the cause") {
    const auto holding = [](const std::string& entries, std::size_t data_bytes) {
        return refusal_of(file_with("{" + entries + "}", data_bytes));
    };
    CHECK_THAT(refusal_of("A man\tUn homme\n"), mentions("not a safetensors file"));
    CHECK_THAT(refusal_of(file_with("{\"x\":")), mentions("not valid JSON"));
    CHECK_THAT(holding("\"\xff\":1", 0), mentions("not valid JSON"));
    CHECK_THAT(holding(R"("x":1)", 0), mentions("'x': it has no dtype"));
    CHECK_THAT(holding(R"("__metadata__":{"a":1})", 0), mentions("map names to strings"));
    CHECK_THAT(holding(R"("__metadata__":["a"])", 0), mentions("map names to strings"));
    CHECK_THAT(holding(entry("x", "2", "0,4", "F8_E4M3"), 4), mentions("'x': its type is F8_E4M3"));
    CHECK_THAT(holding(entry("x", "-1", "0,4"), 4), mentions("shape must be a list of whole numbers"));
    CHECK_THAT(holding(entry("x", "1", "0,18446744073709551615"), 4), mentions("data_offsets must be"));
    CHECK_THAT(holding(entry("x", "1", "0"), 4), mentions("two numbers"));
    CHECK_THAT(holding(entry("x", "2", "0,4"), 4), mentions("takes 8 bytes"));
    CHECK_THAT(holding(entry("x", "2", "0,8") + "," + entry("y", "1", "4,8"), 8), mentions("'y' overlaps"));
    CHECK_THAT(holding(entry("x", "1", "4,8"), 8), mentions("gap before the tensor 'x'"));
    CHECK_THAT(holding(entry("x", "1", "0,4"), 6), mentions("2 stray bytes"));

    CHECK_THAT(refusal_of(length_field(max_safetensors_header_bytes + 1) + "{}"),
               mentions("the header's size"));
    CHECK_THAT(holding("\"x\":" + std::string(1'000'000, '['), 0), mentions("nested more than 3 deep"));
    CHECK_THAT(holding(fmt::format("\"x\":[{}]", fmt::join(std::vector<int>(3'000'000), ",")), 0),
               mentions("more values than"));
    CHECK_THAT(holding(entry("x", "1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1", "0,4"), 4), mentions("axes is 17"));
    CHECK_THAT(holding(entry("x", "4294967296,4294967296", "0,0"), 0), mentions("more than 2^40"));
    CHECK_THAT(holding(entry("x", "10000000000", "0,40000000000"), 4), mentions("the tensors' size"));
}

TEST_CASE("a path or tensor that cannot be used is named") {
    const Scratch scratch;
    const std::string path = scratch.path("a");
    const Tensor x = Tensor::ones({1});
    CHECK_THROWS_WITH(SafetensorsReader(path), path + ": cannot read it: No such file or directory");
    CHECK_THROWS_WITH(SafetensorsReader(scratch.path("")), mentions("not a file"));
    CHECK_THROWS_WITH(write_safetensors(scratch.path(""), {}), mentions("not a file"));
    CHECK_THROWS_WITH(write_safetensors(path + "/b", {}), mentions(path + "/b: cannot write it"));
    CHECK_THROWS_WITH(write_safetensors(path, {{"x", x}, {"x", x}}), mentions("'x' is already taken"));
    CHECK_THROWS_WITH(write_safetensors(path, {{"x", Tensor()}}), mentions("'x' has no value"));
    CHECK_THROWS_WITH(write_safetensors(path, {}, {{"key", "\xe9"}}), mentions("UTF-8"));
    CHECK(std::filesystem::is_empty(scratch.path("")));
}

TEST_CASE("a module loads into its existing storage") {
    const Scratch scratch;
    const BidirectionalGRU saved(Scope({.seed = 1}), 2, 3);
    BidirectionalGRU loaded(Scope({.seed = 2, .dtype = GENERATE(DType::float32, DType::float64)}), 2, 3);
    const std::vector<NamedTensor> held = loaded.parameters();
    save(saved, scratch.path("a"), {{"note", "kept"}});
    CHECK(load(loaded, scratch.path("a")).at("note") == "kept");
    for (const NamedTensor& named : held) CHECK(distance(named.tensor, saved.parameter(named.name)) == 0);
}

TEST_CASE("a file that does not fit leaves the module as it was") {
    const Scratch scratch;
    const std::string path = scratch.path("a");
    Linear layer(Scope(), 2, 3);
    const Tensor bias = layer.bias.clone();
    write_safetensors(path, {{"bias", Tensor::ones({3})}, {"weight", Tensor::ones({2, 3})}});
    CHECK_THROWS_WITH(load(layer, path),
                      path + ": the tensor 'weight' is [2, 3] float32 where [3, 2] float32 is needed");
    write_safetensors(path, {{"bias", Tensor::ones({3})}, {"kernel", Tensor::ones({3, 2})}});
    CHECK_THROWS_WITH(load(layer, path),
                      path + ": the tensor 'weight' is missing; the tensor 'kernel' is extra");
    CHECK(distance(layer.bias, bias) == 0);
}

TEST_CASE("a mask of booleans or bytes reads as whole numbers") {
    const Scratch scratch;
    const std::string header = "{" + entry("mask", "3", "0,3", GENERATE("BOOL", "U8")) + "}";
    SafetensorsReader file(scratch.write("a", file_with(header) + std::string{1, 0, 1}));
    CHECK(file.read("mask").to_vector() == std::vector<double>{1, 0, 1});
}

TEST_CASE("a file is replaced whole or not at all") {
    const Scratch scratch;
    const std::string path = scratch.write("a", "old");
    scratch.write("a.partial", "left by a killed process");
    SECTION("committed") {
        AtomicFile file(path);
        file.write("new");
        CHECK(contents_of(path) == "old");
        file.commit();
        CHECK(contents_of(path) == "new");
    }
    SECTION("abandoned") {
        AtomicFile(path).write("new");
        CHECK(contents_of(path) == "old");
    }
    SECTION("on a full disk") {
        const auto write_too_much = [&] {
            const SmallDisk disk(1000);
            write_atomically(path, std::string(5000, 'x'));
        };
        CHECK_THROWS_WITH(write_too_much(), mentions(path + ": cannot write it"));
        CHECK(contents_of(path) == "old");
    }
    CHECK_FALSE(std::filesystem::exists(path + ".partial"));
}

TEST_CASE("F16 files hold the nearest halves, and refuse what has none") {
    const Scratch scratch;
    const std::string path = scratch.path("half");
    const Tensor x =
        doubles({1 + 0x1p-11, 1 + 3 * 0x1p-11, -65'504, 0x1p-24, 1e-9});  // two ties, which go to even
    const Tensor nearest = doubles({1, 1 + 0x1p-9, -65'504, 0x1p-24, 0});
    write_safetensors(path, {{"x", x}, {"ids", Tensor::ids({70'000})}}, {}, StoredType::float16);
    SafetensorsReader file(path);
    CHECK(file.entries().at("x").begin == 4);
    CHECK(file.entries().at("x").end == 14);
    const Tensor wide = doubles({0, 0, 0, 0, 0}), ids = Tensor::ids({0});
    file.read_into({{"x", wide}, {"ids", ids}});
    CHECK(distance(wide, nearest) == 0);
    CHECK(ids.item() == 70'000);

    const std::string before = contents_of(path);
    CHECK_THROWS_WITH(write_safetensors(path, {{"big", doubles({7e4})}}, {}, StoredType::float16),
                      mentions("'big' holds 70000"));
    CHECK(contents_of(path) == before);
}

TEST_CASE("an I64 that int32 cannot hold is refused, and nothing is changed") {
    const std::string header = "{" + entry("a", "1", "0,4") + "," + entry("n", "1", "4,12", "I64") + "}";
    const std::string bytes = file_with(header, 4) + length_field(std::uint64_t{1} << 31);
    CHECK_THAT(refusal_of(bytes), mentions("'n' holds 2147483648"));
    const Tensor a = Tensor::ones({1});
    SafetensorsReader file(std::make_unique<std::istringstream>(bytes), "given");
    CHECK_THROWS(file.read_into({{"a", a}, {"n", Tensor::ids({0})}}));
    CHECK(a.item() == 1);
}
