#include "autograd/kernels/blas.hpp"

#include <cstring>
#include <filesystem>
#include <thread>
#include <utility>

#include "autograd/kernels/output.hpp"
#include "autograd/parallel.hpp"
#include "tests/catch.hpp"
#include "tests/tensors.hpp"

extern "C" int openblas_get_parallel();
extern "C" int openblas_get_num_threads();

using namespace heed;
using kernels::Matrix;

namespace {

// While it lives, products are made as on a processor that prefers them in tiles, or as on one that does not.
class Tiles {
public:
    explicit Tiles(bool used) : before_(std::exchange(kernels::detail::skips_copy_when_small(), used)) {}
    Tiles(const Tiles&) = delete;
    Tiles& operator=(const Tiles&) = delete;
    ~Tiles() { kernels::detail::skips_copy_when_small() = before_; }

private:
    bool before_;
};

}  // namespace

TEST_CASE("products on several threads at once are those of one thread", "[blas]") {
    constexpr Index jobs = 8, repeats = 20'000;
    Random random;
    // Too many rows for tiles, and both transposed, so that OpenBLAS copies them into its buffers.
    const Tensor a = Tensor::normal({jobs, 2, 72}, random), b = Tensor::normal({jobs, 8, 2}, random);
    const auto product = [&](Index job) { return matmul(a[job], b[job], {.left = true, .right = true}); };
    std::vector<Tensor> expected;
    for (Index job = 0; job < jobs; ++job) expected.push_back(product(job));

    std::vector<int> wrong(jobs);
    parallel_for(jobs, jobs, [&](Index job) {
        const Tensor left = a[job], right = b[job], c = expected[job] * 0;
        for (Index i = 0; i < repeats; ++i) {
            Matrix(c).set_product(Matrix(left).transposed(), Matrix(right).transposed());
            wrong[job] += std::memcmp(c.bytes().data(), expected[job].bytes().data(), c.bytes().size()) != 0;
        }
    });
    CHECK(wrong == std::vector<int>(jobs));
}

#ifdef __linux__
TEST_CASE("OpenBLAS starts no threads for a product, whichever thread asks", "[blas]") {
    const auto threads = [] {
        const std::filesystem::directory_iterator tasks("/proc/self/task");
        return std::distance(begin(tasks), end(tasks));
    };
    const Tensor large = Tensor::ones({300, 300});  // enough for OpenBLAS to want to share it out
    (void)matmul(large, large);
    std::ptrdiff_t started = 0;
    std::thread([&] {
        const std::ptrdiff_t before = threads();
        (void)matmul(large, large);
        started = threads() - before;
    }).join();
    CHECK(started <= 0);  // one of an earlier test may just have ended
    if (openblas_get_parallel() == 1) CHECK(openblas_get_num_threads() == 1);  // pthreads, started on loading
}
#endif

TEST_CASE("a product of few rows is the same in tiles as whole", "[blas]") {
    // No size is a multiple of a tile's. The last exceeds the cache, and so takes other paths.
    const auto sizes = GENERATE(Shape{32, 3}, Shape{900, 301}, Shape{1001, 1003});
    const Index inner = sizes[0], columns = sizes[1];
    const Index rows = GENERATE(1, 5, 33, 64);
    const bool transposed = GENERATE(false, true);
    CAPTURE(rows, inner, columns, transposed);

    Random random;
    const Tensor a = Tensor::normal({rows, inner}, random);
    static const Tensor numbers = Tensor::normal({1001 * 1003}, random);
    const Tensor stored = numbers.view(transposed ? Shape{columns, inner} : Shape{inner, columns});
    const Matrix b = transposed ? Matrix(stored).transposed() : Matrix(stored);
    const auto twice_the_product = [&](bool in_tiles) {
        const Tiles tiles(in_tiles);
        const Tensor c = Tensor::ones({rows, columns});
        Matrix(c).set_product(a, b);
        Matrix(c).add_product(a, b);
        return c;
    };
    CHECK(distance(twice_the_product(true), twice_the_product(false)) < 2e-3);
}

TEST_CASE("the output layer is the same with either size of tile", "[blas]") {
    constexpr Index tokens = 150, words = 530, inputs = 40;  // several tiles each way
    Random random;
    const Tensor x = noise({tokens, inputs}, random), W = noise({words, inputs}, random);
    const Tensor b = noise({words}, random), targets = random_ids({tokens}, words, random);
    const auto result = [&](bool in_small_tiles) {
        const Tiles tiles(in_small_tiles);
        return kernels::output_loss(x, W, b, targets, 0.1, true);
    };
    const kernels::OutputLoss small = result(true), large = result(false);
    CHECK(small.loss == Approx(large.loss).epsilon(1e-12));
    CHECK(distance(small.dx, large.dx) < 1e-10);
    CHECK(distance(small.dW, large.dW) < 1e-10);
    CHECK(distance(small.db, large.db) < 1e-10);
}
