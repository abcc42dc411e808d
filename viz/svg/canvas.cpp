#include "viz/svg/canvas.hpp"

#include <cmath>
#include <map>
#include <sstream>
#include <vector>

#include "viz/text.hpp"

namespace heed::detail {

std::string escaped(std::string_view text) {
    static const std::map<char, std::string> entities{
        {'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}};
    std::string result;
    for (const char byte : printable(text))
        result += entities.contains(byte) ? entities.at(byte) : std::string(1, byte);
    return result;
}

double text_width(std::string_view text) { return 0.6 * font_size * display_width(text); }

std::string css_colour(unsigned colour) { return fmt::format("#{:06x}", colour); }

unsigned blend(unsigned from, unsigned to, double share) {
    unsigned colour = 0;
    for (const unsigned shift : {0U, 8U, 16U}) {
        const double channel = std::lerp((from >> shift) & 0xffU, (to >> shift) & 0xffU, share);
        colour |= static_cast<unsigned>(std::lround(channel)) << shift;
    }
    return colour;
}

void Canvas::text(double x, double y, std::string_view text, std::string_view anchor, int angle) {
    if (text.empty()) return;
    const std::string turn =
        angle == 0 ? "" : fmt::format(R"svg( transform="rotate({} {:.1f} {:.1f})")svg", angle, x, y);
    add(R"(<text x="{:.1f}" y="{:.1f}" dy=".35em" text-anchor="{}"{}>{}</text>)", x, y, anchor, turn,
        escaped(text));
}

void Canvas::axis_name(double x, double y, std::string_view text, int angle) {
    add(R"(<g fill="#59636e" font-style="italic">)");
    this->text(x, y, text, "middle", angle);
    add("</g>");
}

void Canvas::rectangle(double x, double y, double width, double height, unsigned fill) {
    add(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}"/>)", x, y, width, height,
        css_colour(fill));
}

void Canvas::frame(double x, double y, double width, double height) {
    add(R"(<path d="M{:.1f} {:.1f}h{:.1f}v{:.1f}H{:.1f}z" fill="none" stroke="#8c959f"/>)", x, y, width,
        height, x);
}

double Canvas::heading(std::string_view title, double width) {
    constexpr double size = 15;
    std::vector<std::string> lines;
    std::istringstream words{std::string(title)};
    for (std::string word; words >> word;) {
        if (!lines.empty() && text_width(lines.back() + " " + word) * size / font_size < width - 16) {
            lines.back() += " " + word;
        } else {
            lines.push_back(word);
        }
    }
    double y = 12;
    for (const std::string& line : lines) {
        add(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="middle" font-size="{}" font-weight="600">{}</text>)",
            width / 2, y + size, size, escaped(line));
        y += size + 7;
    }
    return y;
}

std::string Canvas::document(double width, double height, std::string_view description) const {
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" )"
        R"(role="img" aria-label="{2}" font-family="Helvetica, Arial, sans-serif" font-size="{3}" fill="#1f2328">
<rect width="100%" height="100%" rx="6" fill="#ffffff"/>
{4}</svg>
)",
        width, height, escaped(description), font_size, body_);
}

}  // namespace heed::detail
