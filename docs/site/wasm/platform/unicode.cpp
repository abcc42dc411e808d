// What Heed calls of utf8proc, from the C library and, in unicode.js, from the browser.
#include <utf8proc.h>

#include <clocale>
#include <cuchar>
#include <cwctype>
#include <iterator>
#include <unordered_map>

extern "C" {
bool browser_has_category(utf8proc_int32_t code, const char* category);
// Writes normal form C or KC into memory from malloc. Returns its size, or -1 if there is no memory.
int browser_compose(const utf8proc_uint8_t* text, utf8proc_ssize_t size, utf8proc_uint8_t** composed,
                    bool compatible);
}

namespace {

[[maybe_unused]] const char* const utf8_locale = std::setlocale(LC_CTYPE, "C.UTF-8");

// In the order of utf8proc_category_t.
constexpr char categories[][3] = {"Cn", "Lu", "Ll", "Lt", "Lm", "Lo", "Mn", "Mc", "Me", "Nd",
                                  "Nl", "No", "Pc", "Pd", "Ps", "Pe", "Pi", "Pf", "Po", "Sm",
                                  "Sc", "Sk", "So", "Zs", "Zl", "Zp", "Cc", "Cf", "Cs", "Co"};

}  // namespace

utf8proc_ssize_t utf8proc_iterate(const utf8proc_uint8_t* text, utf8proc_ssize_t size,
                                  utf8proc_int32_t* code) {
    std::mbstate_t state{};
    char32_t character = 0;
    const auto length = static_cast<utf8proc_ssize_t>(
        std::mbrtoc32(&character, reinterpret_cast<const char*>(text), size, &state));
    *code = static_cast<utf8proc_int32_t>(character);
    return length == 0 ? 1 : length;  // 0 stands for a zero byte
}

utf8proc_ssize_t utf8proc_encode_char(utf8proc_int32_t code, utf8proc_uint8_t* bytes) {
    std::mbstate_t state{};
    return static_cast<utf8proc_ssize_t>(std::c32rtomb(reinterpret_cast<char*>(bytes), code, &state));
}

utf8proc_int32_t utf8proc_tolower(utf8proc_int32_t code) {
    return static_cast<utf8proc_int32_t>(std::towlower(code));
}

utf8proc_int32_t utf8proc_toupper(utf8proc_int32_t code) {
    return static_cast<utf8proc_int32_t>(std::towupper(code));
}

utf8proc_category_t utf8proc_category(utf8proc_int32_t code) {
    static std::unordered_map<utf8proc_int32_t, int> known;
    const auto [entry, is_new] = known.try_emplace(code, 0);
    for (int i = 1; is_new && i < std::ssize(categories); ++i) {
        if (browser_has_category(code, categories[i])) entry->second = i;
    }
    return static_cast<utf8proc_category_t>(entry->second);
}

const char* utf8proc_category_string(utf8proc_int32_t code) { return categories[utf8proc_category(code)]; }

// Heed asks only for the normal forms C and KC.
utf8proc_ssize_t utf8proc_map(const utf8proc_uint8_t* text, utf8proc_ssize_t size,
                              utf8proc_uint8_t** composed, utf8proc_option_t options) {
    return browser_compose(text, size, composed, (options & UTF8PROC_COMPAT) != 0);
}

const char* utf8proc_errmsg(utf8proc_ssize_t) { return "out of memory"; }
