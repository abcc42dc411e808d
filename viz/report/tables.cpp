#include "viz/report/tables.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "viz/report/figures.hpp"
#include "viz/svg/canvas.hpp"
#include "viz/text.hpp"

namespace heed::detail {
namespace {

struct Published {
    std::string_view name;
    double all, without_unknown;
};

// Table 1 of Bahdanau, Cho and Bengio (2015).
constexpr std::array<Published, 4> published{{{"RNNencdec-30", 13.93, 24.19},
                                              {"RNNsearch-30", 21.50, 31.44},
                                              {"RNNencdec-50", 17.82, 26.71},
                                              {"RNNsearch-50", 26.75, 34.16}}};

std::optional<double> published_score(const ReportModel& model, double Published::* score) {
    for (const Published& row : published) {
        if (row.name == model.name) return row.*score;
    }
    return {};
}

std::string number(std::optional<double> value, int decimals = 2) {
    return value && std::isfinite(*value) ? fmt::format("{:.{}f}", *value, decimals) : "";
}

std::string with_note(const std::string& text, const std::string& note) {
    return note.empty() ? text : text + "<small>" + note + "</small>";
}

// Every string is HTML.
struct Column {
    std::string heading{};
    std::vector<std::string> cells{};
    bool from_paper{};
};

// The first column names the rows.
std::string table(const std::vector<Column>& columns) {
    const auto style = [](const Column& column) { return column.from_paper ? R"( class="published")" : ""; };
    std::string html = R"(<div class="scroll" tabindex="0"><table class="numbers"><thead><tr>)";
    for (const Column& column : columns)
        html += fmt::format(R"(<th scope="col"{}>{}</th>)", style(column), column.heading);
    html += "</tr></thead><tbody>\n";
    for (std::size_t row = 0; row < columns[0].cells.size(); ++row) {
        html += fmt::format(R"(<tr><th scope="row">{}</th>)", columns[0].cells[row]);
        for (std::size_t i = 1; i < columns.size(); ++i) {
            const std::string& cell = columns[i].cells[row];
            html += fmt::format("<td{}>{}</td>", style(columns[i]), cell.empty() ? "–" : cell);
        }
        html += "</tr>\n";
    }
    return html + "</tbody></table></div>\n";
}

}  // namespace

std::string score_table(const Report& report) {
    if (report.models.empty()) return "";
    std::vector<Column> columns;
    std::string notes;
    // A column that would be empty is left out, and its note with it.
    const auto add = [&](Column column, const std::string& note, auto cell_of) {
        for (const ReportModel& model : report.models) column.cells.push_back(cell_of(model));
        const bool blank =
            std::count(column.cells.begin(), column.cells.end(), "") == std::ssize(column.cells);
        if (blank && !columns.empty()) return;
        columns.push_back(column);
        if (!note.empty()) notes += " " + note;
    };
    using Model = const ReportModel&;
    const bool compared = report.models.size() > 1;
    double highest = 0;
    for (Model m : report.models) highest = std::max(highest, m.bleu);
    const auto is_best = [&](Model m) { return compared && number(m.bleu) == number(highest); };
    add({"Model"}, compared ? "★ marks the highest BLEU." : "", [&](Model m) {
        return with_note(escaped(m.name) + (is_best(m) ? "&nbsp;★" : ""), escaped(m.description));
    });
    add({with_note("BLEU", "all")}, "BLEU runs from 0 to 100, and higher is better.",
        [&](Model m) { return is_best(m) ? "<b>" + number(m.bleu) + "</b>" : number(m.bleu); });
    add({with_note("95%", "interval")}, "The interval comes from resampling the test sentences.",
        [](Model m) {
            return m.bleu_low && m.bleu_high ? number(m.bleu_low, 1) + "–" + number(m.bleu_high, 1) : "";
        });
    add({with_note("BLEU", "no UNK")}, "“No UNK” counts only the pairs in which the model knows every word.",
        [](Model m) {
            const bool counted = m.bleu_without_unknown && m.sentences_without_unknown;
            return with_note(number(m.bleu_without_unknown),
                             counted ? with_commas(*m.sentences_without_unknown) + " pairs" : "");
        });
    add({"chrF"}, "chrF compares characters; higher is better.", [](Model m) { return number(m.chrf); });
    add({"Perplexity"}, "Lower perplexity is better.", [](Model m) { return number(m.perplexity); });
    const std::string diagonal = number(report.diagonal_error_rate, 3);
    add({"AER"},
        "AER is the alignment error rate, from 0 (best) to 1" +
            (diagonal.empty() ? "." : "; linking words along the diagonal scores " + diagonal + "."),
        [](Model m) { return number(m.alignment_error_rate, 3); });
    add({with_note("Paper", "all"), {}, true},
        "“Paper” is BLEU in Bahdanau, Cho and Bengio (2015). " + escaped(report.caveat),
        [](Model m) { return number(published_score(m, &Published::all)); });
    add({with_note("Paper", "no UNK"), {}, true}, "",
        [](Model m) { return number(published_score(m, &Published::without_unknown)); });

    std::string html = table(columns) + R"(<p class="note"><b>Table 1.</b>)" + notes + "</p>\n";
    if (!report.signature.empty()) {
        html +=
            fmt::format("<p class=\"note\">BLEU signature: <code>{}</code></p>\n", escaped(report.signature));
    }
    return html;
}

std::string seed_table(const Report& report) {
    if (report.seed_groups.empty()) return "";
    const auto spread = [](const Report::Spread& of) {
        return number(of.mean) + " ± " + number(of.deviation);
    };
    std::vector<Column> columns{{"Runs"}, {"Seeds"}, {"BLEU"}, {"chrF"}};
    for (const Report::SeedGroup& group : report.seed_groups) {
        std::string names;
        for (const std::string& name : group.names) names += (names.empty() ? "" : "<br>") + escaped(name);
        columns[0].cells.push_back(names);
        columns[1].cells.push_back(std::to_string(group.names.size()));
        columns[2].cells.push_back(spread(group.bleu));
        columns[3].cells.push_back(spread(group.chrf));
    }
    return table(columns) +
           "<p class=\"note\">The mean and the standard deviation of runs that differ only in seed. "
           "A gap between two recipes that is no larger than the deviation may be chance.</p>\n";
}

std::string length_table(const Report& report) {
    std::vector<Column> columns{{"Source length", {"Test sentences"}}};
    for (const ReportModel& model : report.models) columns[0].cells.push_back(escaped(model.name));
    for (const std::size_t i : filled_buckets(report)) {
        const ReportBucket& bucket = report.buckets[i];
        Column column{escaped(bucket.label), {with_commas(bucket.sentences)}};
        for (const ReportModel& model : report.models)
            column.cells.push_back(number(model.bleu_by_length[i], 1));
        columns.push_back(column);
    }
    return table(columns);
}

}  // namespace heed::detail
