// A user of autograd/, nn/, optim/, data/ and viz/, as Heed 0.1.0 had them.
#include "tests/release/program.hpp"

namespace {

using Numbers = std::vector<double>;
using Words = std::vector<std::string>;

Tensor cube(const Tensor& x) {
    const Tensor value = x.detach();
    return record("cube", value * value * value, {x}, [value](const Tensor& grad, Gradients& to) {
        if (to[0].needed()) to[0] += grad * 3 * value * value;
    });
}

struct Counter : Observer {
    void after_forward(std::string_view, Tensor&, const std::vector<Tensor>&) override { ++forward; }
    void after_backward(std::string_view, const Tensor&, Gradients&) override { ++backward; }
    int forward = 0, backward = 0;
};

void use_tensors() {
    const Tensor x = Tensor::from({1, 2, 3, 4}, {2, 2}).with_grad("x");
    Profile profile;
    {
        const Profiler profiler(profile);
        cube(x);
    }
    {
        Counter counter;
        const Tensor loss = sum(cube(x));
        expect(has(to_graphviz(loss), "cube"), "to_graphviz names an operation");
        loss.backward();
        expect(counter.forward >= 2 && counter.backward == 2, "an Observer sees both passes");
    }
    const auto [calls, forward_seconds, backward_seconds] = profile.at("cube");
    expect(calls == 1 && has(to_string(profile), "cube"), "the profiler counts calls");
    expect(x.grad().to_vector() == Numbers{3, 12, 27, 48}, "an operation of one's own has its gradient");
    expect(matmul(x, x, {true, false}).to_vector() == Numbers{10, 14, 14, 20}, "Transpose, by position");
    expect(stacked(freeze(x), x).shape() == Shape{2, 2, 2} && !freeze(x).requires_grad(), "stack, detach");
    expect(close_to(cross_entropy(x, Tensor::ids({0, 1}), {1, 0, Reduction::sum}).item(), 1.313262),
           "CrossEntropyOptions, by position");
    expect(to_string(broadcast_shapes("mine", {3, 1}, {4})) == "[3, 4]", "broadcasting");
    expect(has(fmt::format("{}", x), "4"), "a tensor can be formatted");
    expect(throws([&] { reshape(x, {3}); }) && std::string(Error("{}!", 3).what()) == "3!", "Error");
    const auto [passed, name, position, analytic, numeric, error, elements] =
        check_gradients([](const std::vector<Tensor>& in) { return cube(in[0]); }, {x}, {1e-6, 1e-6, 0, 1});
    expect(passed && elements == 4, "check_gradients");
    expect(Random(0).bits() == 0xe220a8397b1dcdaf, "Random is SplitMix64");
    std::vector<Index> squares(3);
    parallel_for(3, std::min(2, available_cores()), [&](Index i) { squares[i] = i * i; });
    expect(squares == std::vector<Index>{0, 1, 4}, "parallel_for");
    const NoGrad no_grad;
    expect(!(x * 2).requires_grad(), "NoGrad");
}

void use_layers(const std::filesystem::path& scratch) {
    const Scope scope({7, DType::float32, std::nullopt});
    Module all(scope);
    const Embedding embedding(scope / "a", 5, 3);
    const Linear tied(scope / "b" / std::string("c"), 3, 5, {false, embedding.weight});
    const Linear plain(scope / "d", 3, 2, {.bias = true});
    const GRU gru(scope / "gru", 3, 4);
    expect(all.parameters()[0].name == "a.weight" && !tied.bias.defined(), "names and LinearOptions");
    expect(close_to(sum(embedding.weight).item(), 0.417250), "an Embedding's first values");
    expect(close_to(sum(plain.weight).item(), -0.235255), "a Linear's first values");
    expect(close_to(sum(gru.cell.weight_hh).item(), -2.362883), "a GRU's first values");

    const Tensor words = embedding(Tensor::from({1, 2, 3, 0}, {2, 2}, DType::int32));
    const Tensor mask = Tensor::from({1, 1, 1, 0}, {2, 2}, DType::int32);
    const auto [states, last] = gru(words, {mask, {}, false});
    expect(states[0][1].to_vector() == last[0][1].to_vector(), "padding leaves the state as it is");
    const FusedGRUCell fused(Scope({.seed = 7}) / "gru", 3, 4);
    expect(max(abs(fused.unroll(words, {.mask = mask}).outputs - states)).item() < 1e-5, "FusedGRUCell");
    const Bidirectional both(scope / "both", 3, 4, make_cell<LSTMCell>);
    const auto [outputs, forward_last, backward_last] = both(words, mask);
    expect(concatenate({forward_last, backward_last})[1].to_vector() == outputs[0][1].to_vector(),
           "BothWays, with a cell of one's own");
    const BahdanauAttention attention(scope / "attention", {4, 8, 3});
    const auto [annotations, keys, real] =
        attention.prepare(BidirectionalGRU(scope / "two", 3, 4)(words, mask).outputs, mask);
    const auto [context, weights, carried] = attention(last[0], Memory{annotations, keys, real});
    expect(close_to(weights.at({0, 1}), 1) && context.shape() == Shape{2, 8}, "attention skips padding");
    expect(Maxout(scope / "maxout", 3, 2, 3)(words).shape() == Shape{2, 2, 2}, "Maxout");
    const Tensor targets = Tensor::ids({1, 0});
    expect(close_to(fused_cross_entropy(plain, words[0], targets).item(),
                    cross_entropy(plain(words[0]), targets, {.reduction = Reduction::sum}).item()),
           "fused_cross_entropy");
    const Dropout dropout(scope / "dropout", 0.5);
    all.eval();
    expect(dropout(words).to_vector() == words.to_vector(), "no dropout in evaluation mode");

    save(plain, scratch / "plain", {{"by", "me"}});
    Linear other(Scope(), 3, 2);
    expect(load(other, scratch / "plain").at("by") == "me" &&
               other.weight.to_vector() == plain.weight.to_vector(),
           "save and load");
    write_safetensors(scratch / "ids", {{"ids", targets}});
    const auto [dtype, shape, begin, end] = SafetensorsReader(scratch / "ids").entries().at("ids");
    expect(dtype == DType::int32 && end - begin == 8, "safetensors");
    write_atomically(scratch / "note", "old");
    AtomicFile(scratch / "note").write("never committed");
    expect(text_of(scratch / "note") == "old", "AtomicFile");
}

void use_optimizers() {
    const Shard shard{Tensor::from({1, 2}, {2, 1}), Tensor::from({3, 5}, {2, 1})};
    const Linear line(Scope(), 1, 1);
    const Objective objective = [&](const Shard& s) { return mean_squared_error(line(s.inputs), s.targets); };
    const auto from_zero = [&](Optimizer&& optimizer) {
        for (const auto& [name, tensor] : optimizer.parameters()) tensor.fill(0);
        return fit(optimizer, objective, shard);
    };
    expect(close_to(from_zero(SGD(line.parameters(), {0.01, 0.5})), 0.002350, 1e-3), "SGD");
    expect(close_to(from_zero(Adam(line.parameters(), {0.02, 0.8, 0.9, 1e-8, 0.1})), 5.030076, 1e-3), "Adam");
    expect(close_to(from_zero(Adadelta(line.parameters(), {1, 0.9, 1e-4})), 2.267290, 1e-3), "Adadelta");
    expect(close_to(from_zero(AdamW(line.parameters(), 0.02)), 3.526401, 1e-3), "an optimizer of one's own");

    const Tensor weight = Tensor::zeros({block_size + 1}).with_grad();
    SGD sgd({{"weight", weight}}, {.rate = 1});
    sgd.update(Block{weight.view({1}), Tensor::ones({1}), {}});
    sgd.update(sgd.block(0, 1, Tensor::ones({1})));
    expect(sum(weight).item() == -2, "a Block, by position and from block()");
    std::vector<GradientTable> shards(2);
    for (GradientTable& table : shards) table.backward(sum(slice(weight, 0, 0, 4)));
    expect(close_to(sharded_step(sgd, shards, 1, 2), 4) && close_to(sum(weight).item(), -4), "sharded_step");
    sum(slice(weight, 0, 0, 4)).backward();
    expect(
        close_to(clip_gradient_norm(sgd.parameters(), 1), 2) && close_to(gradient_norm(sgd.parameters()), 1),
        "clipping");
    const Schedule schedule = with_warmup(linear_decay(1, 10), 2);
    expect(close_to(schedule(5), 0.5) && close_to(warm_hold_decay(1, 100)(75), 0.5, 0.02), "schedules");
}

void use_text(const std::filesystem::path& scratch) {
    const Characters characters{"L'été arrive."};
    std::size_t position = 2;
    expect(next_code_point(characters.text, position) == U'é' && to_lower("É") == "é", "Unicode");
    expect(tokenize(characters.text) == Words{"L'￭", "été", "arrive", "￭."}, "tokenize");
    expect(detokenize(tokenize(characters.text)) == characters.text, "detokenize");
    const TokenCounts counts{{"low", 3}, {"lot", 2}};
    expect(Vocabulary(shortlist(counts, {1, 1})).id("low") == reserved_ids, "Vocabulary");
    expect(Bpe(learn_merges(counts, 1)).split("low") == Words{"lo", "￭w"}, "BPE");

    const std::string table = scratch / "pairs.csv";
    write_atomically(table, "fr,en\nun chat,a cat\nun chien noir,a black dog\n");
    expect(read_lines(table).size() == 3 && LineReader(table).next() == "fr,en", "lines");
    const auto [name, pairs, lines, alignments, dropped, notes] =
        read_corpus({table}, {Header::present, {"en", "fr"}, TableFormat::csv, false, true});
    expect(pairs.at(0) == SentencePair{"a cat", "un chat"} && dropped.total() == 0, "read_corpus");
    expect(corpus_statistics(pairs, split_at_spaces).source.tokens == 5, "corpus_statistics");
    const auto [training, valid, test] = split_corpus(pairs, {1, 0, 1});
    expect(training.size() == 1 && valid.size() == 1 && test.empty(), "split_corpus");
    const Codecs codecs = learn_codecs(pairs, {"words", false, 100, 1, 0});
    expect(codecs.target.decode(codecs.target.encode("un chat noir")) == "un chat noir", "Codec");
    const auto [source, target, previous, tokens] = make_batch(encode_pairs(pairs, codecs));
    const auto [ids, mask] = source;
    expect(tokens == 7 && ids.at({2, 0}) == end_id && mask.at({3, 0}) == 0, "make_batch");
    const auto [english, french, links] = builtin_corpus("test", {1, 3, 60}).at(0);
    expect(alignment_error_rate(alignment_statistics(links, parse_links(format_links(links)))) == 0, "links");

    const auto [bleu, precisions, penalty, ratio, found_length, true_length] =
        corpus_bleu({"A b c d e"}, {{"a b c d f"}}, {"13a", true});
    expect(close_to(bleu, 66.874, 1e-3) && penalty == 1, "BLEU");
    expect(close_to(corpus_chrf({french}, {{french}}, {false}), 100), "chrF");
    const auto [low, high] = bootstrap_bleu({bleu_statistics("a b c d", {"a b c d"})}, {10, 1});
    expect(close_to(low, 100) && close_to(high, 100), "bootstrap_bleu");
}

void use_pictures(const std::filesystem::path& scratch) {
    const HeatMap map{{"cat"}, {"chat"}, {{1}}};
    expect(has(terminal_heat_map(map, {false, false, 80}), "chat") && has(svg_heat_map(map), "<svg"),
           "HeatMap");
    const Plot plot{
        "Falling", {"step"}, {.label = "loss", .log = true}, {{"mine", {1, 2}, {2, 1}, Mark::line}}};
    save_text(scratch / "plot.svg", svg_plot(plot));
    expect(has(text_of(scratch / "plot.svg"), "Falling"), "svg_plot");
    expect(has(progress_line({1, 2, "epoch 1", 0.5}, 0), "epoch 1") && duration_text(45) == "45s",
           "progress");
    expect(with_commas(1234) == "1,234" && display_width("é") == 1, "text for a terminal");
    const Report report{.title = "Mine", .models = {{"first", "small", 12.5}}};
    expect(has(html_report(report), "Mine") && !report_figures(report).empty(), "html_report");
}

}  // namespace

void use_tensors_and_layers(const std::filesystem::path& scratch) {
    use_tensors();
    use_layers(scratch);
    use_optimizers();
}

void use_text_and_pictures(const std::filesystem::path& scratch) {
    use_text(scratch);
    use_pictures(scratch);
}
