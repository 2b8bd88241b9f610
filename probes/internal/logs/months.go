package logs

import (
	"strings"
	"time"
)

// months holds the abbreviations that journalctl prints under common locales.
// Three letters stand for any longer form, unless that has an entry of its own.
var months = func() map[string]time.Month {
	table := map[string]time.Month{}
	for i, names := range [...]string{
		"jan ene gen jän sty led oca tammi янв січ ian ιαν",
		"feb fév fev lut úno şub helmi фев лют φεβ",
		"mar mär mrz mrt már bře maalis мар бер μαρ μάρ",
		"apr avr abr ápr kwi dub nis huhti апр кві απρ",
		"may mai mag mei maj máj kvě touko мая май тра μαΐ μάι",
		"jun juin giu jún cze čen haz kesä июн чер iun ιουν",
		"jul juil juill lug júl lip čec tem heinä июл лип iul ιουλ",
		"aug aoû ago sie srp ağu agu elo авг сер αυγ",
		"sep set sze wrz zář eyl syys сен вер σεπ",
		"oct okt ott out paź říj eki loka окт жов οκτ",
		"nov lis kas marras ноя лис noi νοε",
		"dec déc dez dic des gru pro ara joulu дек гру δεκ",
	} {
		for name := range strings.FieldsSeq(names) {
			table[name] = time.Month(i + 1)
		}
	}
	return table
}()

var weekdays = map[string]struct{}{"mon": {}, "tue": {}, "wed": {}, "thu": {}, "fri": {}, "sat": {}, "sun": {}}

// monthOf returns the month that name stands for, or 0.
func monthOf(name string) time.Month {
	if m := englishMonth(name); m != 0 {
		return m
	}
	name = strings.Trim(name, ".*") // French abbreviates with a dot; Markdown adds stars
	if m, ok := lookup(months, name); ok {
		return m
	}
	if n := skipDigits(name, 0); n > 0 && n <= 2 && (name[n:] == "月" || name[n:] == "월") {
		return time.Month(number(name, 0, n))
	}
	name = strings.ToLower(name)
	if m, ok := months[name]; ok {
		return m
	}
	letters := []rune(name)
	return months[string(letters[:min(len(letters), 3)])]
}

// englishMonth is monthOf for what nearly every journal has.
func englishMonth(name string) time.Month {
	switch name {
	case "Jan":
		return time.January
	case "Feb":
		return time.February
	case "Mar":
		return time.March
	case "Apr":
		return time.April
	case "May":
		return time.May
	case "Jun":
		return time.June
	case "Jul":
		return time.July
	case "Aug":
		return time.August
	case "Sep":
		return time.September
	case "Oct":
		return time.October
	case "Nov":
		return time.November
	case "Dec":
		return time.December
	}
	return 0
}
