% A method for study 1 in Octave: the mean of the half of the training subjects whose body
% measurements are nearest to the listener's.
%
% earmap run --plugin-format mat --plugin near='octave-cli examples/nearest_subjects.m'

files = argv();
problem = load(files{1});
train = problem.train_anthropometry(:, :);  % a row for each subject, with both ears
test = problem.test_anthropometry(:, :);
spread = std(train, 0, 1);  % NaN if a training subject lacks the measurement

spectra_db = zeros([rows(test), size(problem.train_spectra_db)(2:end)], "single");
for listener = 1:rows(test)
  known = spread > 0 & ~isnan(test(listener, :));
  [~, order] = sort(sumsq((train(:, known) - test(listener, known)) ./ spread(known), 2));
  nearest = order(1:ceil(end / 2));
  spectra_db(listener, :, :, :) = mean(problem.train_spectra_db(nearest, :, :, :), 1);
end
save("-v6", files{2}, "spectra_db");
