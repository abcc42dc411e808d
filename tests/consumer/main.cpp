// A project outside Heed: it trains for a few steps and translates a sentence.
#include <iostream>

#include "heed.hpp"

int main() try {
    heed::Recipe recipe = heed::preset("tiny");
    recipe.training.max_steps = 30;
    const heed::TranslationModel model = heed::train(recipe, heed::read_corpus({"builtin:train"}).pairs);
    std::cout << model.translate("The cat sleeps.") << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
