// Chapter 5: the optimisers of rules.hpp in a narrow valley, clipping on a cliff, and minibatches.
#include <algorithm>
#include <functional>
#include <numeric>

#include "nn/linear.hpp"
#include "optim/adadelta.hpp"
#include "optim/adam.hpp"
#include "optim/clipping.hpp"
#include "optim/schedules.hpp"
#include "optim/sgd.hpp"
#include "tutorials/04-layers/spirals.hpp"
#include "tutorials/05-optimisers/rules.hpp"
#include "tutorials/05-optimisers/valley.hpp"
#include "tutorials/common/chapter.hpp"
#include "tutorials/common/compare.hpp"
#include "viz/plot.hpp"

namespace {

using namespace heed;
using book::our_path, book::valley, book::valley_steps;

template <typename SomeOptimizer, typename Options>
bool library_follows(const Series& path, const Options& options) {
    const Tensor theta = Tensor::from({path.x[0], path.y[0]}, {2}, DType::float64).with_grad();
    SomeOptimizer optimizer({{"theta", theta}}, options);
    for (int step = 1; step <= valley_steps; ++step) {
        optimizer.zero_grad();
        valley(theta[0], theta[1]).backward();
        optimizer.step();  // changes the parameters
        if (book::largest_difference(theta.to_vector(), {path.x[step], path.y[step]}) > 1e-9) return false;
    }
    return true;
}

double final_loss(const Series& path) { return valley(path.x.back(), path.y.back()); }

void show_paths(const book::Chapter& chapter, const std::string& file, const std::vector<Series>& paths) {
    std::vector<Series> drawn = paths;
    fmt::print("{:<12} {:>7} {:>8} {:>12}\n", "", "a", "b", "loss");
    int style = 0;
    for (const Series& path : paths) {
        drawn.push_back({.x = {path.x.back()}, .y = {path.y.back()}, .style = style++});
        fmt::print("{:<12} {:7.3f} {:8.3f} {:12.4f}\n", path.name, path.x.back(), path.y.back(),
                   final_loss(path));
    }
    chapter.save(file, svg_plot({.title = "80 steps from (-4, 1) towards the minimum at (0, 0)",
                                 .x = {.label = "a", .min = -4.3, .max = 0.7},
                                 .y = {.label = "b", .min = -1.2, .max = 1.2},
                                 .series = drawn,
                                 .field = {.value = valley<double>, .label = "loss"},
                                 .width = 720}));
}

void in_the_valley(const book::Chapter& chapter) {
    book::section("No rate is right");
    const Series timid = our_path("rate 0.005", rules::Descent{0.005});
    const Series bold = our_path("rate 0.019", rules::Descent{0.019});
    const Series wild = our_path("rate 0.021", rules::Descent{0.021});
    show_paths(chapter, "valley.svg", {bold, timid});
    fmt::print("{:<12} {:7.3f} {:8.0f} {:12.0f}\n", wild.name, wild.x.back(), wild.y.back(),
               final_loss(wild));
    book::claim(final_loss(bold) < final_loss(timid) && final_loss(wild) > 1e6,
                "descent diverges above 0.02");

    book::section("Four optimisers");
    // [paths]
    // A Series holds a path's points, with a in its x and b in its y.
    const Series descent = our_path("descent", rules::Descent{.rate = 0.019});
    const Series momentum = our_path("momentum", rules::Momentum{.rate = 0.005, .beta = 0.85});
    const Series adadelta = our_path("Adadelta", rules::Adadelta{.epsilon = 1e-3});
    const Series adam = our_path("Adam", rules::Adam{.rate = 0.15});
    // [/paths]
    show_paths(chapter, "paths.svg", {descent, momentum, adadelta, adam});
    book::claim(final_loss(momentum) < final_loss(descent) / 10 &&
                    final_loss(adadelta) < final_loss(descent) / 10 &&
                    final_loss(adam) < final_loss(descent) / 10,
                "the other three end at under a tenth of descent's loss");
    book::claim(library_follows<SGD>(descent, SGDOptions{.rate = 0.019}) &&
                    library_follows<SGD>(momentum, SGDOptions{.rate = 0.005, .momentum = 0.85}) &&
                    library_follows<Adadelta>(adadelta, AdadeltaOptions{.epsilon = 1e-3}) &&
                    library_follows<Adam>(adam, AdamOptions{.rate = 0.15}),
                "Heed's optimisers take the same steps, to 1e-9");
}

void bias_correction() {
    book::section("Bias correction");
    rules::Adam adam{.rate = 1};
    fmt::print("step  corrected  uncorrected\n");
    for (int step = 1; step <= 1000; ++step) {
        const double change = adam.change(/*gradient=*/-5);
        if (step != 1 && step != 10 && step != 100 && step != 1000) continue;
        fmt::print("{:4} {:10.2f} {:12.2f}\n", step, change, -adam.mean / std::sqrt(adam.mean_square));
    }
}

void clip(const std::vector<NamedTensor>& parameters, double limit) {
    double squares = 0;
    for (const auto& [name, parameter] : parameters) squares += sum(pow(parameter.grad(), 2)).item();
    const double norm = std::sqrt(squares);
    if (norm <= limit) return;
    for (const auto& [name, parameter] : parameters) {
        parameter.grad().assign(parameter.grad() * (limit / norm));
    }
}

Tensor cliff(const Tensor& w) { return pow(pow(w, 20) - 0.5, 2); }

using Clipper = std::function<void(const std::vector<NamedTensor>&, double)>;

Series down_the_cliff(const std::string& name, const Clipper& clipper, double limit) {
    const Tensor w = Tensor::scalar(1.04, DType::float64).with_grad();
    SGD optimizer({{"w", w}}, {.rate = 0.005});
    Series path{.name = name, .mark = Mark::points};
    for (int step = 0; step <= 40; ++step) {
        path.x.push_back(w.item());
        path.y.push_back(cliff(w).item());
        optimizer.zero_grad();
        cliff(w).backward();
        clipper(optimizer.parameters(), limit);
        optimizer.step();
    }
    return path;
}

void on_the_cliff(const book::Chapter& chapter) {
    book::section("The cliff");
    Series thrown = down_the_cliff("not clipped", clip, HUGE_VAL);
    const Series clipped = down_the_cliff("clipped to 1", clip, 1);
    for (const Series& path : {thrown, clipped}) {
        fmt::print("{:<12}  w: {:.3f}, {:.3f}, {:.3f} ... {:.3f}  loss {:.4f}\n", path.name, path.x[0],
                   path.x[1], path.x[2], path.x.back(), path.y.back());
    }
    book::claim(thrown.y.back() > 0.2 && clipped.y.back() < 1e-6, "only the clipped run finds the minimum");
    book::claim(book::largest_difference(clipped.x, down_the_cliff("", clip_gradient_norm, 1).x) < 1e-6,
                "Heed's clip_gradient_norm gives the same path");

    Series surface{.name = "the loss"};
    for (int i = 100; i <= 525; ++i) {
        surface.x.push_back(i / 500.0);
        surface.y.push_back(cliff(Tensor::scalar(i / 500.0)).item());
    }
    thrown.mark = Mark::line_and_points;
    chapter.save("cliff.svg", svg_plot({.title = "40 steps from w = 1.04",
                                        .x = {.label = "w", .min = 0.2, .max = 1.1},
                                        .y = {.label = "loss", .min = -0.1, .max = 3.2},
                                        .series = {surface, thrown, clipped}}));
}

using Model = spirals::Classifier<Linear>;
constexpr Index example_count = 960;
constexpr int epochs = 40;

// Returns the validation loss at the start and after each epoch.
std::vector<double> train(const Model& model, Optimizer& optimizer, Index batch_size,
                          const Schedule& schedule) {
    const spirals::Examples training = spirals::make_examples(example_count, Random(1));
    const spirals::Examples validation = spirals::make_examples(1000, Random(2));
    const auto validation_loss = [&] {
        const NoGrad no_grad;
        return cross_entropy(model(validation.points), validation.labels).item();
    };
    std::vector<double> losses{validation_loss()};
    Random random(3);
    // [loop]
    std::vector<std::int32_t> order(example_count);
    std::iota(order.begin(), order.end(), 0);  // 0, 1, 2, ...
    for (int epoch = 0; epoch < epochs; ++epoch) {
        random.shuffle(order);
        for (Index first = 0; first < example_count; first += batch_size) {
            const Index end = std::min(first + batch_size, example_count);
            const Tensor rows = slice(Tensor::ids(order), 0, first, end);  // [batch], int32
            const Tensor points = gather(training.points, rows);           // those rows: [batch, 2]
            const Tensor labels = gather(training.labels, rows);           // [batch]

            optimizer.zero_grad();
            cross_entropy(model(points), labels).backward();
            clip_gradient_norm(model.parameters(), 1);
            optimizer.set_rate(schedule(optimizer.steps()));  // from the step's number to its rate
            optimizer.step();
        }
        losses.push_back(validation_loss());
    }
    // [/loop]
    return losses;
}

template <typename SomeOptimizer>
Series trained(const std::string& name, Index batch_size, const Schedule& schedule) {
    const Model model(Scope({.seed = 1}));
    SomeOptimizer optimizer(model.parameters());
    return {.name = name, .y = train(model, optimizer, batch_size, schedule)};
}

void on_the_spirals(const book::Chapter& chapter) {
    book::section("Minibatches");
    const std::vector<Series> runs{
        trained<SGD>("descent, all 960", example_count, constant_rate(0.3)),
        trained<SGD>("SGD", 32, constant_rate(0.3)),
        trained<Adadelta>("Adadelta", 32, constant_rate(1)),
        trained<Adam>("Adam", 32, constant_rate(0.02)),
        trained<Adam>("Adam, scheduled", 32, warm_hold_decay(0.02, epochs * example_count / 32)),
    };
    const auto worst_late = [](const Series& run) {
        return *std::max_element(run.y.end() - 15, run.y.end());
    };
    fmt::print("{:<25} {:>6} {:>6} {:>6}   worst of the last 15\n", "validation loss at epoch", 5, 20,
               epochs);
    for (const Series& run : runs) {
        fmt::print("{:<25} {:6.3f} {:6.3f} {:6.3f} {:22.3f}\n", run.name, run.y[5], run.y[20], run.y.back(),
                   worst_late(run));
    }
    book::claim(runs[1].y.back() < runs[0].y.back() / 2, "minibatches learn more from the same arithmetic");
    book::claim(runs[3].y[10] < runs[1].y[10] / 2, "Adam gets there sooner than SGD");
    book::claim(worst_late(runs[4]) < worst_late(runs[3]) / 1.5, "the schedule steadies Adam's last epochs");
    chapter.save("spirals.svg", svg_plot({.title = "Chapter 4's classifier",
                                          .x = {"epoch"},
                                          .y = {.label = "validation loss", .log = true},
                                          .series = runs,
                                          .width = 720}));
    if (chapter.quick) return;

    book::section("The wrong rate");
    fmt::print("validation loss after {} epochs\n{:>6} {:>7} {:>7}\n", epochs, "rate", "SGD", "Adam");
    for (const double rate : {1e-4, 1e-3, 1e-2, 1e-1, 1.0, 10.0}) {
        fmt::print("{:6} {:7.3f} {:7.3f}\n", rate, trained<SGD>("", 32, constant_rate(rate)).y.back(),
                   trained<Adam>("", 32, constant_rate(rate)).y.back());
    }
}

void run(const book::Chapter& chapter) {
    in_the_valley(chapter);
    bias_correction();
    on_the_cliff(chapter);
    on_the_spirals(chapter);
}

}  // namespace

int main(int argc, char** argv) { return book::main(argc, argv, run); }
