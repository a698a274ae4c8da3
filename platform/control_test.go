package platform_test

import (
	"fmt"
	"hash/crc32"
	"strings"
	"testing"

	"github.com/isotick/isotick/platform"
)

func TestEveryControlHasOneLastingNameAndNumber(t *testing.T) {
	table, count := crc32.NewIEEE(), 0
	for i := range 1 << 16 {
		c := platform.Control(i)
		text, err := c.MarshalText()
		if (err == nil) != c.Valid() {
			t.Fatalf("%v: valid is %v, and the error %v", c, c.Valid(), err)
		}
		if err != nil {
			continue
		}
		var back platform.Control
		if err := back.UnmarshalText([]byte(strings.ToUpper(string(text)))); err != nil || back != c {
			t.Errorf("%v came back as %v, %v", c, back, err)
		}
		_, _ = fmt.Fprintln(table, i, c)
		count++
	}
	// Recordings and bindings depend on these. After adding a control, check
	// that no other has moved before changing the sum.
	if count != 120+16+25*17 || table.Sum32() != 0xfdf66ecc {
		t.Errorf("there are %d controls, with the sum %#x", count, table.Sum32())
	}
}

func ExampleControl_On() {
	second := platform.PadA.On(2)
	fmt.Println(second, second.Pad(), second.On(0), platform.KeySpace.On(2))
	fmt.Println(second.Device() == platform.DeviceGamepad, platform.WheelUp.Device() == platform.DeviceMouse)
	// Output:
	// PadA@2 2 PadA Space
	// true true
}
