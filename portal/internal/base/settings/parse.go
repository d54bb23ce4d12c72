package settings

import (
	"errors"
	"log/slog"
	"net/netip"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Count takes a whole number.
func Count(text string) (int, error) {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		return 0, errors.New("must be a whole number")
	}
	return int(n), nil
}

// Switch takes yes or no, as people write them.
func Switch(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "t", "1", "yes", "y", "on", "si", "sí":
		return true, nil
	case "false", "f", "0", "no", "n", "off":
		return false, nil
	}
	return false, errors.New("must be true or false")
}

// SwitchOff is [Switch] for a field that is true when the setting is off.
func SwitchOff(text string) (bool, error) {
	on, err := Switch(text)
	return !on, err
}

// Networks takes a list of CIDRs, and of addresses, each a network of one.
func Networks(text string) ([]netip.Prefix, error) {
	items, _ := List(text)
	var networks []netip.Prefix
	for _, item := range items {
		network, err := netip.ParsePrefix(item)
		if addr, addrErr := netip.ParseAddr(item); addrErr == nil {
			network, err = addr.Unmap().Prefix(addr.Unmap().BitLen())
		}
		if err != nil {
			return nil, errors.New("must be IP addresses or CIDRs, such as 127.0.0.1,10.0.0.0/8, with no names or ports")
		}
		networks = append(networks, network.Masked())
	}
	return networks, nil
}

// Duration takes Go's units, and days.
func Duration(text string) (time.Duration, error) {
	text = strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if number, inDays := strings.CutSuffix(text, "d"); inDays {
		if days, err := strconv.ParseUint(number, 10, 16); err == nil {
			return time.Duration(days) * 24 * time.Hour, nil
		}
	} else if d, err := time.ParseDuration(text); err == nil {
		return d, nil
	}
	return 0, errors.New("must be days or hours with their unit, such as 90d or 2160h, and at most 65535d")
}

// DurationOrOff takes a [Duration], or what turns a [Switch] off, which is zero.
func DurationOrOff(text string) (time.Duration, error) {
	if on, err := Switch(text); err == nil && !on {
		return 0, nil
	}
	if d, err := Duration(text); err == nil && d >= 0 {
		return d, nil
	}
	return 0, errors.New("must be off, or days or hours with their unit, such as 2d or 36h")
}

// List takes items with commas or spaces between them.
func List(text string) ([]string, error) {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }), nil
}

// Level takes the name of a log level.
func Level(text string) (level slog.Level, err error) {
	if level.UnmarshalText([]byte(strings.Replace(strings.ToLower(text), "warning", "warn", 1))) != nil {
		return 0, errors.New("must be debug, info, warn or error")
	}
	return level, nil
}
