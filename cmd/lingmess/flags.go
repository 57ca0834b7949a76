package main

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"lingmess/internal/setting"
)

// otherNames has the library's settings whose flag is not their own name in another spelling.
var otherNames = map[setting.Name]string{"BFloat16": "--precision bf16", "EncoderDropout": "--dropout"}

// flagNamer turns a setting that the library names, such as HeadLR or WithWindow, into the flag that sets it.
func flagNamer(flags []*kong.Flag) func(setting.Name) string {
	return func(name setting.Name) string {
		if flag, ok := otherNames[name]; ok {
			return flag
		}
		for _, flag := range flags {
			if strings.EqualFold(strings.ReplaceAll(flag.Name, "-", ""), strings.TrimPrefix(string(name), "With")) {
				return "--" + flag.Name
			}
		}
		return string(name)
	}
}

// singleInputs are the flags that name one input. Of two values kong would keep the last, and so drop the other in
// silence. For any other flag the last does win, so that a script can override a setting by appending it.
var singleInputs = []string{"model", "config", "from", "teacher", "text", "known", "against", "token-file"}

// refuseRepeats has each of singleInputs refuse a second value that differs.
func refuseRepeats(app *kong.Kong) error {
	for _, command := range app.Model.Children {
		for _, flag := range command.Flags {
			if slices.Contains(singleInputs, flag.Name) {
				flag.Mapper = &singleValue{Mapper: flag.Mapper}
			}
		}
	}
	return nil
}

type singleValue struct {
	kong.Mapper
	given *string
}

func (m *singleValue) Decode(ctx *kong.DecodeContext, target reflect.Value) error {
	isDefault := target.Addr().Equal(ctx.Value.Target.Addr()) // The command line is decoded into a copy.
	if err := m.Mapper.Decode(ctx, target); err != nil || isDefault {
		return err
	}
	value := fmt.Sprint(reflect.Indirect(target))
	if m.given != nil && *m.given != value {
		return fmt.Errorf("it takes one value, but was given both %q and %q", *m.given, value)
	}
	m.given = &value
	return nil
}
