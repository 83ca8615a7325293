use serde::{Deserialize, Serialize};

use crate::architecture::{
    Design, bacon, command, ensemble, exported, joint, lookup, nmt, transducer,
};

/// Declares the enum and its one match together, so that an architecture is one line.
macro_rules! architectures {
    ($($(#[$doc:meta])* $name:literal => $variant:ident($settings:ty),)*) => {
        /// A kind of system, with the settings that only it has.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(tag = "architecture")]
        pub enum Architecture {
            $($(#[$doc])* #[serde(rename = $name)] $variant(Box<$settings>),)*
        }

        impl Architecture {
            /// All that the harness asks of it.
            pub fn design(&self) -> &dyn Design {
                match self {
                    $(Self::$variant(settings) => &**settings,)*
                }
            }

            /// The fault in the tables of the architecture with this name. Within the enum, serde
            /// finds the same one, but forgets its key.
            pub(super) fn fault_in(name: &str, tables: toml::Table) -> Option<toml::de::Error> {
                match name {
                    $($name => tables.try_into::<$settings>().err(),)*
                    _ => None,
                }
            }
        }
    };
}

architectures! {
    /// Each form's most frequent labels.
    "lookup" => Lookup(lookup::LookupSettings),
    /// Bacon's BiLSTM tagger.
    "bacon" => Bacon(bacon::Bacon),
    /// Wu & Nicolai's edit transducer.
    "transducer" => Transducer(transducer::Transducer),
    /// Wu & Nicolai's NMT baseline.
    "nmt" => Nmt(nmt::Nmt),
    /// Our own joint tagger and lemmatiser.
    "joint" => Joint(joint::Joint),
    /// A file from `evalatin export-model`.
    "onnx" => Onnx(exported::Exported),
    /// A combination of other systems' predictions.
    "ensemble" => Ensemble(ensemble::Combination),
    /// A program of the user's.
    "command" => Command(command::Command),
}
