/** The fields of a T5 config.json that we read. */
export interface ConfigJson {
  model_type?: string;
  vocab_size: number;
  d_model: number;
  d_kv: number;
  num_heads: number;
  num_layers: number;
  num_decoder_layers?: number;
  feed_forward_proj?: string;
  layer_norm_epsilon?: number;
  relative_attention_num_buckets?: number;
  relative_attention_max_distance?: number;
  tie_word_embeddings?: boolean;
  scale_decoder_outputs?: boolean;
  decoder_start_token_id?: number;
  eos_token_id?: number;
  /** Ours: the input budget that an exported model was trained with. */
  titlesmith_input_tokens?: number;
  /** Ours: the languages that it was trained on. */
  titlesmith_languages?: string[];
}

export interface T5Config {
  vocabSize: number;
  width: number;
  heads: number;
  headWidth: number;
  encoderLayers: number;
  decoderLayers: number;
  gated: boolean;
  epsilon: number;
  buckets: number;
  maxDistance: number;
  /** The factor on the decoder's last state: models that share their embeddings with the output layer shrink it. */
  outputScale: number;
  startToken: number;
  endToken: number;
}

export function readConfig(json: ConfigJson, name: string): T5Config {
  const feedForward = json.feed_forward_proj ?? 'relu';
  if (json.model_type !== 't5' || !['relu', 'gated-gelu'].includes(feedForward)) {
    throw new Error(`The model ${name} is not of the T5 family (T5, flan-T5, CodeT5).`);
  }
  // Newer transformers write tie_word_embeddings: true for every T5, and the truth in scale_decoder_outputs.
  const scaled = json.scale_decoder_outputs ?? json.tie_word_embeddings ?? true;
  return {
    vocabSize: json.vocab_size,
    width: json.d_model,
    heads: json.num_heads,
    headWidth: json.d_kv,
    encoderLayers: json.num_layers,
    decoderLayers: json.num_decoder_layers ?? json.num_layers,
    gated: feedForward === 'gated-gelu',
    epsilon: json.layer_norm_epsilon ?? 1e-6,
    buckets: json.relative_attention_num_buckets ?? 32,
    maxDistance: json.relative_attention_max_distance ?? 128,
    outputScale: scaled ? json.d_model ** -0.5 : 1,
    startToken: json.decoder_start_token_id ?? 0,
    endToken: json.eos_token_id ?? 1,
  };
}
