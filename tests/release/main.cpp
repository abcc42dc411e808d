// A user of cli/, and of the files that Heed 0.1.0 wrote. Given arguments, it is the `heed` command with
// models of its own. Given none, it checks itself.
#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

#include "tests/release/program.hpp"

namespace {

namespace fs = std::filesystem;

Form default_form = Form::fused;  // as in `heed`; a program of one's own has the reference form

// What cli::run prints, given these words.
std::string heed_says(const std::string& line, int expected_status = 0) {
    const std::vector<std::string> words = split_at_spaces("mine " + line);
    std::vector<const char*> argv;
    argv.reserve(words.size());
    for (const std::string& word : words) argv.push_back(word.c_str());
    const int terminal = dup(STDOUT_FILENO), file = open("printed", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    dup2(file, STDOUT_FILENO);
    const int status = heed::cli::run(static_cast<int>(argv.size()), argv.data(), {default_form});
    flush_output();
    dup2(terminal, STDOUT_FILENO);
    close(file);
    close(terminal);
    expect(status == expected_status,
           fmt::format("`{}` exits with {}, not {}", line, expected_status, status));
    return text_of("printed");
}

// The margin is for another processor's rounding. Another batch or dropout mask moves a score by far more.
void expect_scores(const std::string& model, const std::string& recorded, double margin) {
    const auto found = split_at_spaces(heed_says("score " + model + " format-1/pairs.en format-1/pairs.fr"));
    const auto expected = read_lines(recorded);
    bool same = found.size() == expected.size();
    for (std::size_t i = 0; same && i < found.size(); ++i) {
        same = close_to(std::stod(found[i]), std::stod(expected[i]), margin);
    }
    expect(same, model + " gives " + recorded);
}

void use_stored_files() {
    for (const std::string form : {"", " --reference"}) {
        expect_scores("format-1/model.safetensors" + form, "format-1/model.scores", 1e-3);
        expect_scores("format-1/bpe.safetensors" + form, "format-1/bpe.scores", 1e-3);
    }
    heed_says(
        "train --train format-1/pairs.en format-1/pairs.fr --valid format-1/pairs.en format-1/pairs.fr "
        "--max-steps 40 --batch-size 8 --rate 0.03 --min-count 1 --dropout 0 --threads 1 --reference "
        "--embedding 6 --hidden 8 --maxout 5 --alignment 7 --average 0.3 --out format-1 --resume");
    expect_scores("format-1", "format-1/resumed.scores", 1e-2);

    for (const std::string name : {"rnnsearch", "lstm", "transformer"}) {
        const std::string folder = "files/" + name;
        default_form = name == "rnnsearch" ? Form::fused : Form::reference;
        expect_scores(folder, folder + ".paused", 1e-3);
        expect(!read_run_log(folder).finished, name + " is paused");
        heed_says(fmt::format("train --config {}/settings.toml --out again-{}", folder, name));
        expect_scores("again-" + name, folder + ".finished", 1e-2);
        heed_says("train --resume --out " + folder);
        expect_scores(folder, folder + ".finished", 1e-2);
        const RunLog log = read_run_log(folder);
        expect(log.finished && log.validation.front().step < 6, name + " adds to its log");
    }
}

void use_flags() {
    default_form = Form::fused;
    write_atomically("t.csv", "en,fr\nA cat.,Un chat.\nA dog.,Un chien.\nA big cat.,Un gros chat.\n");
    write_atomically("t.en", "A cat.\n");
    write_atomically("t.fr", "a b c d\n");
    write_atomically("t.links", "0-0\n0-0\n0-0\n");
    write_atomically("t.words", "cat chat\ndog chien\n");
    const std::string table = " t.csv --columns en,fr --header --format csv ";
    const std::string search = " --beam 2 --length-penalty 0.5 --batch-size 4 --threads 1 --reference ";
    const std::string test = search + "--units words --tokenize none --lowercase --replace-unk " +
                             "--dictionary t.words --links t.links --train t.csv ";
    const std::string sizes = " --embedding 4 --hidden 6 --maxout 4 --alignment 3 --tie-embeddings ";
    heed_says("train --train" + table + sizes +
              "--valid none --out new --preset small --overwrite --valid-every 2 --checkpoint-every 2 "
              "--profile --max-length 9 --distinct --max-pairs 3 --tokenizer bpe --lowercase "
              "--vocabulary-size 400 --min-count 1 --bpe-merges 5 --model rnnsearch --dropout 0.1 "
              "--initialization paper --option a=b --epochs 2 --batch-size 2 --optimizer adadelta --rate 1 "
              "--schedule constant --clip 2 --label-smoothing 0 --average 0.5 --seed 3 --threads 1 "
              "--shards 2 --stop-after 9");
    const ModelConfig config = load_model("new").config;
    expect(config.hidden == 6 && config.tie_embeddings && config.options.at("a") == "b", "train's flags");
    expect(has(heed_says("translate new --input t.en --n-best 2 --replace-unk --dictionary t.words" + search),
               "\t"),
           "translate");
    expect(split_at_spaces(heed_says("score new" + table + "--batch-size 2 --threads 1")).size() == 3,
           "score");
    expect(has(heed_says("evaluate new" + table + test + "--json --translations t.out"), "\"bleu\""),
           "evaluate");
    expect(has(heed_says("align new cat chat --format links --units spaces" + search), "0-0"), "align");
    heed_says("align new cat --out t.svg --title Mine");
    expect(has(text_of("t.svg"), "Mine") && has(heed_says("align new cat --json"), "weights"),
           "align's forms");
    heed_says("report new --test" + table + test + "--out t.html --title Mine --name one --sentences t.en");
    expect(has(text_of("t.html"), "Mine"), "report");
    expect(has(heed_says("bleu t.fr --input t.fr --tokenize none --lowercase --json"), "100"), "bleu");
    expect(has(heed_says("data" + table + "--print"), "A cat.\tUn chat.\n"), "data --print");
    heed_says("data t.csv --header --tokenizer space --lowercase --max-length 3");
    heed_says("data" + table + "--split parts --valid-size 1 --test-size 1 --seed 2 --overwrite");
    expect(fs::exists("parts/test.tsv"), "data --split");
    heed_says("check --model lstm --option a=b --reference --only padding --skip batch --seed 2" + sizes);
    expect(has(heed_says("--help"), "translate") && has(heed_says("--version"), "heed"), "help and version");
    heed_says("translate new --beam none", 2);
    heed_says("translate missing", 1);
}

int greet_command(Command& command) {
    std::string name, tone = "warm";
    Index times = 1;
    double pause = 0;
    bool loud = false;
    std::optional<bool> wave;
    std::vector<std::string> friends, gifts;
    Option& who = command.option("NAME", name, "Whom to greet");
    who.required();
    command.option("--times N", times, "How often").range(1, 10).default_text("once");
    command.option("--tone NAME", tone, "How").choices({"warm", "cool"});
    command.option("--pause X", pause, "How long");
    command.option("--loud", loud, "Shout");
    command.option("--wave", wave, "Wave too");
    command.option("--with NAME", friends, "With whom").at_most(2);
    command.option("--gift NAME", gifts, "With what").repeated();
    command.allow_config_file();
    command.example("mine greet Ada");
    command.parse();
    times = 0;
    command.reapply();
    expect(name == "Ada" && pause == 0.5 && loud && wave == false && friends.size() == 2 && gifts.size() == 2,
           "a Command fills its variables");
    expect(command.given("--pause") && !command.given("--tone"), "Command::given");
    expect(has(command.as_config_file({"--loud"}), "times = 3"), "Command::as_config_file");
    return static_cast<int>(times);
}

Command command_of(const std::string& line) { return {"mine", "Mine", split_at_spaces(line), false}; }

void use_commands() {
    write_atomically("greet.toml", "# mine\npause = 0.5\ntimes = 9\n");
    const Subcommand greet{"greet", greet_command}, data{"data", data_command};
    Command good =
        command_of("Ada --times 3 --loud --no-wave --with a b --gift c --gift d --config greet.toml");
    expect(greet.function(good) == 3, "flags override a config file");
    for (const char* line : {"", "Ada --times 11", "Ada --tone hot", "Ada --pause -1", "Ada --what"}) {
        Command bad = command_of(line);
        expect(throws<UsageError>([&] { greet.function(bad); }), fmt::format("`{}` is refused", line));
    }
    Command help = command_of("--help");
    expect(throws<HelpShown>([&] { data.function(help); }), "HelpShown");
    int number = 0;
    Option("--number N", &number, "On its own").required().range(1);

    Command shared = command_of("new t.csv --header --beam 2 --fused --lowercase --units spaces");
    fs::path path;
    std::vector<std::string> names;
    SearchOptions search;
    BleuOptions bleu;
    add_model(shared, path);
    add_corpus(shared, "CORPUS", names).required();
    add_search(shared, search);
    add_bleu(shared, bleu);
    CorpusFlags corpus(shared);
    FormFlag form(shared);
    UnitsFlag units(shared, "What to count");
    shared.parse();
    expect(path == "new" && search.beam == 2 && bleu.lowercase && form.value() == Form::fused &&
               units.value() == Units::spaces && CorpusFlags::read(names, corpus.options()).pairs.size() == 3,
           "the shared options");
    expect(parse_model_options({"a=b"}).at("a") == "b" && program_as_typed() == "mine", "cli's helpers");

    Command testing = command_of("--beam 1 --header");
    TestFlags test(testing);
    testing.parse();
    const TranslationModel model = test.load(path);
    const auto [evaluation, kept, unseen] = test.test(model, test.read(names, model.codecs.source), false);
    expect(evaluation.translations.size() == 3 && !unseen, "TestFlags");

    Command training = command_of("--config files/lstm/settings.toml --out shown --max-steps 2");
    TrainFlags flags(training);
    expect(flags.recipe.model.model == "lstm" && flags.out == "shown" && !flags.validates_nothing() &&
               has(flags.as_config_file(2), "adamw"),
           "TrainFlags");
    TrainDisplay display(flags.recipe);
    const RunResult result = run_training(
        flags.recipe, CorpusFlags::read(flags.train, flags.corpus().options()).pairs,
        {.on_start = [&](const RunStart& start) { display.start(start, false); },
         .on_validation = [&](const LogPoint& point, bool best) { display.validation(point, best); },
         .on_step = [&](Index step, const StepReport& report,
                        const TranslationModel& now) { display.step(step, report, now); }});
    display.finish(result, flags.out);
    expect(result.steps_done == 2, "a run with a TrainDisplay");
}

}  // namespace

int main(int argc, char** argv) {
    require_supported_processor();
    register_translator("lstm", make_model<LSTM>);
    register_translator("transformer", make_model<Transformer>);
    register_optimizer("adamw", [](std::vector<NamedTensor> parameters, double rate) {
        return std::make_unique<AdamW>(std::move(parameters), rate);
    });
    if (argc > 1) return heed::cli::run(argc, argv);

    std::string scratch = fs::temp_directory_path() / "heed-release-XXXXXX";
    if (mkdtemp(scratch.data()) == nullptr) return 1;
    try {
        fs::current_path(scratch);
        fs::copy(RELEASE_FILES, "files", fs::copy_options::recursive);
        fs::copy(FORMAT_1_FILES, "format-1");
        use_tensors_and_layers(scratch);
        use_text_and_pictures(scratch);
        use_models(scratch);
        use_stored_files();
        use_flags();
        use_commands();
    } catch (const std::exception& error) {
        expect(false, error.what());
    }
    fs::remove_all(scratch);
    note(fmt::format("{} failures", failures));
    return failures == 0 ? 0 : 1;
}
