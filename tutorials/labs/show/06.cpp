// Your embedding learns which words are alike, only by guessing each word from the one before it.
#include <fmt/ranges.h>

#include "tutorials/common/chapter.hpp"
#include "tutorials/labs/show/text.hpp"
#include "viz/plot.hpp"

namespace {

using namespace show;

void run(const book::Chapter& lab) {
    const std::vector<Words> sentences = builtin("train", {.count = 12'000, .max_length = 15}).sources;
    Vocabulary english;
    english.learn(sentences, /*min_count=*/2);
    const int words = static_cast<int>(english.words.size()), m = 16;
    Parameters all;
    const Tensor table = all.make("table", {words, m}, 0.1);
    const Linear output(all, "output", m, words);
    const std::vector<double> losses =
        train_on(sentences, english, all, lab.quick ? 100 : 1500, [&](const Padded& previous) {
            Sequence scores = embed(table, previous);
            for (Tensor& word : scores) word = output(word);
            return scores;
        });

    // The cosine of the angle between each two words' vectors: [words, words]
    const Array directions = table->value / sqrt(sum(table->value * table->value, 1));
    const Array cosines = matmul(directions, directions, {.right = true});
    for (const int id : english.encode({"his", "dog", "teachers", "red", "sleeps", "because"})) {
        Ids others(words);
        std::iota(others.begin(), others.end(), 0);
        std::sort(others.begin(), others.end(),
                  [&](int a, int b) { return cosines.data[id * words + a] > cosines.data[id * words + b]; });
        fmt::print("{:8} is most like  {}\n", english.words[id],
                   fmt::join(english.decode({others.begin() + 1, others.begin() + 6}), "  "));
    }
    lab.save(
        "loss.svg",
        heed::svg_plot(
            {.title = "Guessing the next word", .x = {"step"}, .y = {"loss"}, .series = {{.y = losses}}}));
    book::claim(losses.back() < 0.7 * losses.front(), "the word before is a help");
}

}  // namespace

int main(int argc, char** argv) { return book::main(argc, argv, run); }
