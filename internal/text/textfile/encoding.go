package textfile

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// BOM is the byte-order mark in UTF-8. Files joined with cat have it at the start of later lines too.
const BOM = "\ufeff"

// An Encoding is a way to write text as bytes. The zero value says that none is known.
type Encoding struct {
	name  string
	codec encoding.Encoding
}

var plainUTF8 = Encoding{"utf-8", encoding.Nop}

// EncodingNamed takes the names that web pages use, such as "windows-1251", "latin2" and "shift_jis", or "" for none.
func EncodingNamed(name string) (Encoding, error) {
	if name == "" {
		return Encoding{}, nil
	}
	codec, err := htmlindex.Get(name)
	if err != nil || codec == encoding.Replacement {
		return Encoding{}, fmt.Errorf("%q is not a known encoding, such as utf-8, windows-1251, iso-8859-2 or shift_jis", name)
	}
	name, err = htmlindex.Name(codec)
	return Encoding{name, codec}, err
}

// isWide reports whether even ASCII must be decoded.
func (e Encoding) isWide() bool { return strings.HasPrefix(e.name, "utf-") && e.name != "utf-8" }

// marks are in the order in which to try them: that of UTF-32 starts like that of UTF-16.
var marks = []struct {
	bytes string
	Encoding
}{
	{BOM, Encoding{}}, // as a file with no mark, it may have stray bytes
	{"\xff\xfe\x00\x00", Encoding{"utf-32le", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)}},
	{"\x00\x00\xfe\xff", Encoding{"utf-32be", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)}},
	{"\xff\xfe", Encoding{"utf-16le", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)}},
	{"\xfe\xff", Encoding{"utf-16be", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}},
}

var (
	xmlDeclaration = regexp.MustCompile(`\A\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)`)
	metaOrBody     = regexp.MustCompile(`(?i)<meta\s[^<>]*charset[^<>]*>|<body\b`)
	mailCharset    = regexp.MustCompile(`(?im)^content-type:(?:.|\n[ \t])*?\bcharset\s*=\s*"?([\w.:-]+)`)
)

// XMLEncoding returns the encoding that an XML declaration at the start of a text names.
func XMLEncoding(text string) Encoding { return declaredBy(xmlDeclaration, text) }

// MailEncoding returns the first encoding that a mail's headers declare.
func MailEncoding(mail string) Encoding { return declaredBy(mailCharset, mail) }

// PageEncoding returns the encoding that a web page declares.
func PageEncoding(page string) Encoding {
	if e := XMLEncoding(page); e.codec != nil {
		return e
	}
	const prescanned = 1024 // bytes; browsers heed a later declaration too, if it is in the head
	if at := metaOrBody.FindStringIndex(page); at != nil && at[1] > prescanned {
		page = page[at[0]:]
	}
	codec, name, _ := charset.DetermineEncoding([]byte(page[:min(len(page), prescanned)]), "")
	if codec == charmap.Windows1252 || codec == encoding.Nop { // its guesses; what it finds declared, it wraps
		return Encoding{}
	}
	return declared(name)
}

func declaredBy(declaration *regexp.Regexp, text string) Encoding {
	if match := declaration.FindStringSubmatch(text); match != nil {
		return declared(match[1])
	}
	return Encoding{}
}

// declared passes over a name that is unknown, or that cannot be true of a file in which it was read as ASCII.
func declared(name string) Encoding {
	if e, err := EncodingNamed(name); err == nil && !e.isWide() {
		return e
	}
	return Encoding{}
}

// Decode returns raw as valid UTF-8. What is not UTF-8 is assumed to be Windows-1252: all of raw, or only its stray
// bytes if it is mostly UTF-8, so that one bad byte does not garble a book.
func Decode(raw []byte) string { return assumed(raw).decode(string(raw)) }

func assumed(raw []byte) Encoding {
	if utf8.Valid(raw) {
		return plainUTF8
	}
	if valid := bytes.ToValidUTF8(raw, nil); len(raw)-len(valid) <= len(valid)-utf8.RuneCount(valid) {
		return Encoding{"utf-8", utf8WithStrays{}}
	}
	return Encoding{"windows-1252", charmap.Windows1252}
}

func (e Encoding) decode(raw string) string {
	if e.codec == encoding.Nop {
		return raw
	}
	text, _ := e.codec.NewDecoder().String(raw) // What a decoder cannot read becomes U+FFFD.
	return text
}

// utf8WithStrays is UTF-8 in which a byte that is no part of a character is one of Windows-1252.
type utf8WithStrays struct{ transform.NopResetter }

func (u utf8WithStrays) NewDecoder() *encoding.Decoder { return &encoding.Decoder{Transformer: u} }
func (utf8WithStrays) NewEncoder() *encoding.Encoder   { return encoding.Nop.NewEncoder() }

func (utf8WithStrays) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		r, size := utf8.DecodeRune(src[read:])
		if size == 1 {
			r = charmap.Windows1252.DecodeByte(src[read])
		}
		switch {
		case !atEOF && !utf8.FullRune(src[read:]):
			return written, read, transform.ErrShortSrc
		case written+utf8.RuneLen(r) > len(dst):
			return written, read, transform.ErrShortDst
		}
		written, read = written+utf8.EncodeRune(dst[written:], r), read+size
	}
	return written, read, nil
}
