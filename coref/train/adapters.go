package train

import (
	"cmp"
	"fmt"
	"os"

	"lingmess/internal/setting"
)

// adapterLR is far above an encoder's own rate, as B starts at 0 and there are few numbers to move.
const adapterLR = 2e-4

// shapeAdapters gives the model the adapters that the run asks for, and fills in the settings that those of the model imply.
func (t *trainer) shapeAdapters(resuming bool) error {
	own, encoder := t.folder.Adapters, t.folder.Config.Encoder
	switch {
	case own == nil && t.LoRARank == 0 && t.FrozenInt8 && t.Freeze == 0:
		return setting.Errorf("%w: %v needs %v or %v", ErrConfig, setting.Name("FrozenInt8"), setting.Name("Freeze"), setting.Name("LoRARank"))
	case own == nil && t.LoRARank == 0:
		return nil
	case own == nil && resuming:
		return fmt.Errorf("cannot resume from %s: it was trained without adapters", t.folder.Name)
	case t.LoRARank > encoder.Hidden:
		return setting.Errorf("%w: %v can be at most the encoder's width, %d", ErrConfig, setting.Name("LoRARank"), encoder.Hidden)
	case own != nil:
		if t.LoRARank > 0 && t.LoRARank < own.Rank {
			t.Logger.Warn(fmt.Sprintf("the adapters of %s keep their rank of %d, since a lower one would lose what they know", t.folder.Name, own.Rank))
		}
		t.Freeze = cmp.Or(t.Freeze, own.FirstLayer)
	}
	if err := t.folder.UseAdapters(t.LoRARank, t.Freeze); err != nil {
		return err
	}
	t.LoRARank = t.folder.Adapters.Rank
	if base := t.folder.Adapters.Base; sameFile(base, t.Out) || sameFile(base, t.checkpointDir()) {
		return setting.Errorf("%w: the adapters need %s as it is, so %v must be another folder", ErrConfig, base, setting.Name("Out"))
	}
	return nil
}

func sameFile(a, b string) bool {
	ofA, errA := os.Stat(a)
	ofB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(ofA, ofB)
}
