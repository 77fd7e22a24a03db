package scan

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
)

func NewXMLDecoder(text io.Reader) *xml.Decoder {
	decoder := xml.NewDecoder(text)
	// The text is UTF-8 by now, whatever its declaration says.
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	return decoder
}

// EachToken calls handle with every token and the names of the elements around it, outermost first.
// A start or end tag counts as inside its own element.
func (in *Input) EachToken(root string, handle func(token xml.Token, path []string) error) error {
	decoder := NewXMLDecoder(in.Reader)
	var path []string
	for rooted := false; ; {
		// RawToken spares the work on namespaces, and leaves the matching of tags to this loop.
		token, err := decoder.RawToken()
		in.Line, _ = decoder.InputPos()
		in.guard.record = 0
		if err == io.EOF && rooted && len(path) == 0 {
			return nil
		} else if err != nil {
			return in.At(explainXML(err, root))
		}
		closes := false
		switch tag := token.(type) {
		case xml.StartElement:
			if len(path) == 0 && (rooted || tag.Name.Local != root) {
				return in.At(fmt.Errorf("the file must hold one <%s> and nothing else, but here is %s",
					root, Quote("<"+tag.Name.Local+">")))
			}
			if path, rooted = append(path, tag.Name.Local), true; len(path) > MaxDepth {
				return in.At(fmt.Errorf("elements nest deeper than the limit of %d", MaxDepth))
			}
		case xml.EndElement:
			if closes = true; len(path) == 0 || path[len(path)-1] != tag.Name.Local {
				return in.At(fmt.Errorf("%s does not close the element before it", Quote("</"+tag.Name.Local+">")))
			}
		}
		if err := handle(token, path); err != nil {
			return in.At(err)
		}
		if closes {
			path = path[:len(path)-1]
		}
	}
}

func explainXML(err error, root string) error {
	syntax, isSyntax := errors.AsType[*xml.SyntaxError](err)
	switch {
	case err == io.EOF || isSyntax && strings.Contains(syntax.Msg, "unexpected EOF"):
		return fmt.Errorf("the file is cut short: it ends before </%s>", root)
	case isSyntax:
		return fmt.Errorf("the XML is malformed: %.200s", syntax.Msg)
	}
	return err
}

// Attribute is empty if the tag has none of that name.
func Attribute(tag xml.StartElement, name string) string {
	for i := range tag.Attr {
		if tag.Attr[i].Name.Local == name {
			return strings.TrimSpace(tag.Attr[i].Value)
		}
	}
	return ""
}
