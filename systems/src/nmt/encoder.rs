//! The encoder, which reads a batch's sources and hands its states to a decoder.

use evalatin::architecture::nmt::{Scorer, Search, Sources};
use evalatin::runtime::Backend;

use super::decoder::Decoder;
use super::network::NmtLayers;
use crate::nn::{Mode, UploadBuffer, Walk, embedded};

impl NmtLayers {
    /// Runs the encoder. The sources join what the buffer already holds.
    pub(super) fn decoder(
        &self,
        sources: &Sources,
        uploads: &UploadBuffer,
        mode: Mode,
    ) -> Decoder<'_> {
        let pieces = uploads.indices(&sources.pieces);
        // Above the first layer, each position has an input of its own.
        let positions = sources.spans.iter().map(|span| span.clone().map(|row| [row]).collect());
        let walks = [&sources.sequences, &Vec::from_iter(positions)].map(|sequences| {
            let walk = Walk::new(uploads, sequences);
            let rows =
                [walk.all_hidden(uploads), walk.last_hidden(uploads), walk.last_cells(uploads)];
            (walk, rows)
        });

        let mut encoded = embedded(&self.sources, &pieces, self.backend);
        let mut states = Vec::new();
        for (index, layer) in self.encoder.iter().enumerate() {
            let (walk, [all, last, last_cells]) = &walks[index.min(1)];
            let input = if index == 0 { encoded } else { mode.dropout(&encoded, self.dropout) };
            let reading = layer.read([&input], walk, mode);
            encoded = reading.hidden(all);
            states.push([reading.hidden(last), reading.cells(last_cells)]);
        }
        Decoder::new(self, encoded, states, mode)
    }
}

impl Scorer for NmtLayers {
    fn backend(&self) -> Backend {
        self.backend
    }

    fn encode(&self, sources: &Sources) -> impl Search {
        self.decoder(sources, &UploadBuffer::new(self.backend), Mode::Evaluate)
    }
}
