package io.icewake.cli.internal.replicate;

import io.icewake.cli.internal.config.JobOptions;
import io.icewake.source.internal.base.Caller;
import io.icewake.source.internal.base.OptionDef;
import io.icewake.source.internal.base.OptionType;
import io.icewake.source.internal.base.Options;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Gives {@code replicate} a flag for each option, and reads what was typed. */
final class Flags implements IModelTransformer {

  @Override
  public CommandSpec transform(CommandSpec command) {
    for (OptionDef<?> option : JobOptions.all()) {
      OptionType<?> type = option.type();
      OptionSpec.Builder flag =
          OptionSpec.builder(option.flag())
              .description(option.help())
              .negatable(option.isNegatable());
      if (type.isSwitch()) {
        flag.type(Boolean.class);
      } else {
        flag.type(type.repeats() ? String[].class : String.class).paramLabel(type.label());
      }
      if (!type.choices().isEmpty()) {
        flag.completionCandidates(type.choices());
      }
      command.addOption(flag.build());
    }
    return command;
  }

  static Options read(CommandSpec command) {
    Options options = Options.by(Caller.FLAG);
    for (OptionDef<?> option : JobOptions.all()) {
      Object typed = command.findOption(option.flag()).getValue();
      if (typed != null) {
        options =
            options.withText(
                option,
                typed instanceof String[] values ? String.join(",", values) : typed.toString());
      }
    }
    return options;
  }
}
